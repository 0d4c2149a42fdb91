VERSION 1.0 CLASS
BEGIN
  MultiUse = -1  'True
END
Attribute VB_Name = "ScreenCrossClear"
Attribute VB_GlobalNameSpace = False
Attribute VB_Creatable = False
Attribute VB_PredeclaredId = False
Attribute VB_Exposed = False
' The Cross Clear sheet. A click on the board starts the clock.
Option Explicit

Private Const HURRY_SECONDS As Long = 20

Private mTable As GameTable
Private mBoard As Canvas
Private mBar As Canvas
Private mShownSeconds As Long
' The cell that a hint says to click, or Empty.
Private mHint As Variant

Public Sub Attach(ByVal table As GameTable)
    Set mTable = table
    Set mBoard = New Canvas
    mBoard.Attach table.Named("Board"), SymbolTiles
    mBoard.ClearAllOutlines
    Set mBar = New Canvas
    mBar.Attach table.Named("TimeBar"), BarTiles
End Sub

Public Sub BindKeys()
    ' Only clicks play this game.
End Sub

Public Sub NewGame()
    mTable.Deal "crossclear", ",grow=1"
    ClearMarks
End Sub

Public Sub Click(ByVal cell As Range)
    Dim game As GridGame, index As Long
    Set game = mTable.Game
    index = mBoard.IndexOf(cell, game.Rows, game.Cols)
    If index >= 0 And Not game.IsOver Then
        ClearFrom game, index
        If Not game.IsOver Then StartClock
    ElseIf mTable.IsAt(cell, "StartPause") Then
        If game.IsOver Then
            game.NextLevel
            ClearMarks
        Else
            ToggleClock
        End If
    End If
End Sub

Public Sub Pass(ByVal elapsedMs As Long)
    Dim game As GridGame
    Set game = mTable.Game
    game.Advance elapsedMs
    If game.IsOver Then StopClock
    If ClockIsRunning() And SecondsLeft(game) = mShownSeconds Then Exit Sub
    ShowPanel game
    mTable.Store
End Sub

Public Sub Hint()
    mHint = mTable.HintFor(mTable.Game)
    OutlineMatches mTable.Game, mHint
    ForgiveTime
End Sub

Public Sub Show()
    Dim grid As Variant, colCount As Long
    grid = mTable.Game.Board
    colCount = UBound(grid, 2)
    If Not IsEmpty(mHint) Then grid(mHint \ colCount + 1, mHint Mod colCount + 1) = HINT_TILE
    mBoard.Draw grid
    ShowPanel mTable.Game
End Sub

Private Sub ClearMarks()
    mHint = Empty
    mBoard.ClearOutlines
End Sub

Private Sub OutlineMatches(ByVal game As GridGame, ByVal index As Long)
    ' After a reset, this comes before the first drawing.
    mBoard.Draw game.Board
    mBoard.ClearOutlines
    mBoard.OutlineEach game.WouldRemove(index), vbWhite
End Sub

Private Sub ClearFrom(ByVal game As GridGame, ByVal index As Long)
    mHint = Empty
    OutlineMatches game, index
    mBoard.Outline index, vbYellow
    game.Play index
End Sub

Private Sub ShowPanel(ByVal game As GridGame)
    mShownSeconds = SecondsLeft(game)
    DrawBar game
    mTable.Display "TimeLeft", mShownSeconds
    mTable.Display "Level", game.Value("level")
    mTable.Display "Score", game.Score
    mTable.Display "WinningScore", game.Value("winning_score")
    If game.IsWon Then
        Announce "Level won!", "Next level"
    ElseIf game.IsOver Then
        Announce IIf(mShownSeconds = 0, "Game over: time is up", "Game over: no match left"), "Try again"
    ElseIf Not IsEmpty(mHint) Then
        Announce "Hint: click the cell marked +", IIf(ClockIsRunning(), "Pause", "Start")
    ElseIf ClockIsRunning() Then
        Announce "Beat the clock", "Pause"
    Else
        Announce "Paused: click the board to play", "Start"
    End If
End Sub

Private Sub Announce(ByVal status As String, ByVal button As String)
    mTable.Display "Status", status
    mTable.Display "StartPause", button
End Sub

Private Sub DrawBar(ByVal game As GridGame)
    Dim bar As Variant, c As Long
    ReDim bar(1 To 1, 1 To game.Cols)
    For c = 1 To RoundedUp(game.Cols * game.Value("time_left_ms") / game.Value("time_limit_ms"))
        bar(1, c) = IIf(mShownSeconds > HURRY_SECONDS, TIME_TILE, HURRY_TILE)
    Next
    mBar.Draw bar
End Sub

Private Function SecondsLeft(ByVal game As GridGame) As Long
    SecondsLeft = RoundedUp(game.Value("time_left_ms") / 1000)
End Function

Private Function RoundedUp(ByVal amount As Double) As Long
    RoundedUp = -Int(-amount)
End Function
