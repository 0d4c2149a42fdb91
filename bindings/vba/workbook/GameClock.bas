Attribute VB_Name = "GameClock"
' The loop that feeds time to a game. Application.OnTime alone counts only whole seconds.
'
' Events run only inside Idle, between two passes, so no pass is ever interrupted.
Option Explicit
Option Private Module

Private Const SLEEP_MS As Long = 15
' A dialog or a dragged window holds the loop up, and the player should not pay for that.
Private Const LONGEST_PASS_MS As Long = 250

Private mRunning As Boolean
Private mDue As Date
' Shared, so that time counts once even if a restarted loop runs inside the old one.
Private mLastMs As Long

Public Function ClockIsRunning() As Boolean
    ClockIsRunning = mRunning
End Function

' The loop starts once the click or key that asked for it has been handled.
Public Sub StartClock()
    If mRunning Then Exit Sub
    mDue = Now
    ScheduleMacro mDue, "RunClock"
    mRunning = True
End Sub

Public Sub StopClock()
    If Not mRunning Then Exit Sub
    mRunning = False
    ' Excel would reopen a closed workbook to run a macro that is still due.
    CancelMacro mDue, "RunClock"
End Sub

Public Sub ToggleClock()
    If mRunning Then
        StopClock
    Else
        StartClock
    End If
End Sub

' The time since the last pass does not count, so that a bot does not think on the player's clock.
Public Sub ForgiveTime()
    mLastMs = NowMs()
End Sub

Public Sub RunClock()
    Dim wokeMs As Long, elapsedMs As Long
    On Error GoTo Interrupted
    mLastMs = Idle(0)
    Do While mRunning
        wokeMs = Idle(SLEEP_MS)
        elapsedMs = wokeMs - mLastMs
        mLastMs = wokeMs
        If elapsedMs < 0 Then elapsedMs = 0 ' Midnight.
        If elapsedMs > LONGEST_PASS_MS Then elapsedMs = LONGEST_PASS_MS
        ClockPass elapsedMs
    Loop
    Exit Sub
Interrupted:
    PauseGame
End Sub
