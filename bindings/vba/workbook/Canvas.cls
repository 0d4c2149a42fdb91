VERSION 1.0 CLASS
BEGIN
  MultiUse = -1  'True
END
Attribute VB_Name = "Canvas"
Attribute VB_GlobalNameSpace = False
Attribute VB_Creatable = False
Attribute VB_PredeclaredId = False
Attribute VB_Exposed = False
' A block of cells that shows tiles, and repaints only those that changed.
Option Explicit

Private mArea As Range
Private mTiles As TileSet
Private mSpan As Long
Private mBackdrop As Long
Private mShown() As Long
Private mRows As Long
Private mCols As Long
Private mOutlined As Collection

' A tile is a merged square of `span` cells a side.
Public Sub Attach(ByVal area As Range, ByVal tiles As TileSet, Optional ByVal span As Long = 1)
    Set mArea = area
    mTiles = tiles
    mSpan = span
    mBackdrop = area.Worksheet.Range("A1").Interior.Color
    Set mOutlined = New Collection
End Sub

' Shows an array (1 To rows, 1 To cols) in the top left of the area.
Public Sub Draw(ByVal grid As Variant)
    Dim r As Long, c As Long
    If UBound(grid, 1) <> mRows Or UBound(grid, 2) <> mCols Then
        Reshape UBound(grid, 1), UBound(grid, 2)
    End If
    For r = 1 To mRows
        For c = 1 To mCols
            If grid(r, c) <> mShown(r, c) Then Paint r, c, grid(r, c)
        Next
    Next
End Sub

' The index of a cell on a board of this size, or -1 if it is outside.
Public Function IndexOf(ByVal cell As Range, ByVal rowCount As Long, ByVal colCount As Long) As Long
    Dim r As Long, c As Long
    r = cell.Row - mArea.Row
    c = cell.Column - mArea.Column
    IndexOf = -1
    If r >= 0 And r < rowCount And c >= 0 And c < colCount Then IndexOf = r * colCount + c
End Function

Public Sub Outline(ByVal index As Long, ByVal ink As Long)
    Dim cell As Range
    Set cell = mArea.Cells(index \ mCols + 1, index Mod mCols + 1)
    cell.Borders.Color = ink
    mOutlined.Add cell
End Sub

Public Sub OutlineEach(ByVal indices As Variant, ByVal ink As Long)
    Dim index As Variant
    For Each index In indices
        Outline index, ink
    Next
End Sub

Public Sub ClearOutlines()
    Dim cell As Range
    For Each cell In mOutlined
        cell.Borders.Color = mBackdrop
    Next
    Set mOutlined = New Collection
End Sub

' Also those that this canvas did not draw, which were saved with the workbook.
Public Sub ClearAllOutlines()
    mArea.Borders.Color = mBackdrop
End Sub

Private Sub Reshape(ByVal rowCount As Long, ByVal colCount As Long)
    mRows = rowCount
    mCols = colCount
    ReDim mShown(1 To mRows, 1 To mCols)
    mArea.ClearContents
    mArea.Interior.Color = mBackdrop
    mArea.Resize(mRows * mSpan, mCols * mSpan).Interior.Color = TileFill(mTiles, 0)
End Sub

Private Sub Paint(ByVal r As Long, ByVal c As Long, ByVal tile As Long)
    Dim cell As Range
    Set cell = mArea.Cells((r - 1) * mSpan + 1, (c - 1) * mSpan + 1)
    cell.MergeArea.Interior.Color = TileFill(mTiles, tile)
    If mTiles = NumberTiles Or mTiles = SymbolTiles Then
        cell.Value = TileLabel(mTiles, tile)
        cell.Font.Color = TileInk(mTiles, tile)
    End If
    If mTiles = NumberTiles Then cell.Font.Size = NumberFontSize(cell.Value)
    mShown(r, c) = tile
End Sub
