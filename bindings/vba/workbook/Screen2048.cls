VERSION 1.0 CLASS
BEGIN
  MultiUse = -1  'True
END
Attribute VB_Name = "Screen2048"
Attribute VB_GlobalNameSpace = False
Attribute VB_Creatable = False
Attribute VB_PredeclaredId = False
Attribute VB_Exposed = False
' The 2048 sheet.
Option Explicit

Private Const CELLS_PER_TILE As Long = 4

Private mTable As GameTable
Private mBoard As Canvas
' What the next Show says of a hint.
Private mHint As String

Public Sub Attach(ByVal table As GameTable)
    Set mTable = table
    Set mBoard = New Canvas
    mBoard.Attach table.Named("Board"), NumberTiles, CELLS_PER_TILE
End Sub

Public Sub BindKeys()
    BindKey "{LEFT}", "PressLeft"
    BindKey "{UP}", "PressUp"
    BindKey "{RIGHT}", "PressRight"
    BindKey "{DOWN}", "PressDown"
    BindKey "h", "PressHint"
End Sub

Public Sub NewGame()
    mTable.Deal "2048"
End Sub

Public Sub Click(ByVal cell As Range)
    ' Only keys play this game.
End Sub

Public Sub Press(ByVal key As Long)
    ' The arrows' key codes run left, up, right, down, as the actions do.
    If mTable.HasGame Then mTable.Game.Play key - vbKeyLeft
End Sub

Public Sub Hint()
    Dim action As Long
    action = mTable.HintFor(mTable.Game)
    ' Unicode's arrows run in the order of the actions too.
    mHint = "Hint: " & ChrW(&H2190 + action) & " " & Choose(action + 1, "left", "up", "right", "down")
End Sub

Public Sub Show()
    Dim game As GridGame
    Set game = mTable.Game
    mBoard.Draw game.Board
    mTable.Display "Score", game.Score
    mTable.Display "Moves", game.Moves
    If game.IsOver Then
        mTable.Display "Status", "Game over"
    ElseIf mHint <> "" Then
        mTable.Display "Status", mHint
    ElseIf game.IsWon Then
        mTable.Display "Status", "You made 2048! Play on"
    Else
        mTable.Display "Status", "Join the tiles to make 2048"
    End If
    mHint = ""
End Sub
