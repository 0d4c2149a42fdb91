VERSION 1.0 CLASS
BEGIN
  MultiUse = -1  'True
END
Attribute VB_Name = "ScreenSameGame"
Attribute VB_GlobalNameSpace = False
Attribute VB_Creatable = False
Attribute VB_PredeclaredId = False
Attribute VB_Exposed = False
' The SameGame sheet. The cells "Side" and "Colors" hold the chosen size and difficulty.
Option Explicit

Private mTable As GameTable
Private mBoard As Canvas
' The cells that the next Show outlines, or Empty.
Private mHint As Variant

Public Sub Attach(ByVal table As GameTable)
    Set mTable = table
    Set mBoard = New Canvas
    mBoard.Attach table.Named("Board"), SymbolTiles
    mBoard.ClearAllOutlines
End Sub

Public Sub BindKeys()
    ' Only clicks play this game.
End Sub

Public Sub NewGame()
    DealWith mTable.Named("Side").Value, mTable.Named("Colors").Value
End Sub

Public Sub Click(ByVal cell As Range)
    Dim index As Long, side As Long, colorCount As Long
    index = mBoard.IndexOf(cell, mTable.Game.Rows, mTable.Game.Cols)
    side = mTable.Named("Side").Value
    colorCount = mTable.Named("Colors").Value
    Select Case True
        Case index >= 0: mTable.Game.Play index
        Case mTable.IsAt(cell, "Small"): DealWith 10, colorCount
        Case mTable.IsAt(cell, "Middle"): DealWith 14, colorCount
        Case mTable.IsAt(cell, "Large"): DealWith 18, colorCount
        Case mTable.IsAt(cell, "Easy"): DealWith side, 3
        Case mTable.IsAt(cell, "Medium"): DealWith side, 4
        Case mTable.IsAt(cell, "Hard"): DealWith side, 5
    End Select
End Sub

Public Sub Hint()
    mHint = mTable.Game.WouldRemove(mTable.HintFor(mTable.Game))
End Sub

Public Sub Show()
    Dim game As GridGame
    Set game = mTable.Game
    mBoard.Draw game.Board
    mBoard.ClearOutlines
    mTable.Display "Score", game.Score
    mTable.Display "LastPoints", game.LastPoints
    If Not IsEmpty(mHint) Then
        mBoard.OutlineEach mHint, vbWhite
        mTable.Display "Status", "Hint: click the outlined group"
        mHint = Empty
    ElseIf game.IsWon Then
        mTable.Display "Status", "You cleared the board!"
    ElseIf game.IsOver Then
        mTable.Display "Status", "Game over"
    Else
        mTable.Display "Status", "Bigger groups score more"
    End If
End Sub

Private Sub DealWith(ByVal side As Long, ByVal colorCount As Long)
    mTable.Deal "samegame", ",rows=" & side & ",cols=" & side & ",colors=" & colorCount
    mTable.Display "Side", side
    mTable.Display "Colors", colorCount
End Sub
