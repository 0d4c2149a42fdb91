VERSION 1.0 CLASS
BEGIN
  MultiUse = -1  'True
END
Attribute VB_Name = "PolledKey"
Attribute VB_GlobalNameSpace = False
Attribute VB_Creatable = False
Attribute VB_PredeclaredId = False
Attribute VB_Exposed = False
' One key, read by polling, since OnKey does not fire while the clock loops.
Option Explicit

Private Const REPEAT_DELAY_MS As Long = 200
Private Const REPEAT_EVERY_MS As Long = 60

Private mCode As Long
Private mRepeats As Boolean
Private mWasDown As Boolean
Private mWaitMs As Long

Public Sub Attach(ByVal code As Long, ByVal repeats As Boolean)
    mCode = code
    mRepeats = repeats
End Sub

' True when the key has just gone down, or has been held long enough to repeat.
Public Function Fires(ByVal elapsedMs As Long) As Boolean
    Dim isDown As Boolean
    isDown = KeyIsDown(mCode)
    mWaitMs = mWaitMs - elapsedMs
    If isDown And Not mWasDown Then
        Fires = True
        mWaitMs = REPEAT_DELAY_MS
    ElseIf isDown And mRepeats And mWaitMs <= 0 Then
        Fires = True
        mWaitMs = REPEAT_EVERY_MS
    End If
    mWasDown = isDown
End Function
