Attribute VB_Name = "Palette"
' How tiles look. The fills are those of the library's own pictures.
Option Explicit
Option Private Module

Public Enum TileSet
    NumberTiles
    SymbolTiles
    PieceTiles
    BarTiles
End Enum

' PieceTiles, after the seven pieces.
Public Const LANDING_TILE As Long = 8
Public Const FLASH_TILE As Long = 9
' BarTiles.
Public Const TIME_TILE As Long = 1
Public Const HURRY_TILE As Long = 2

Private Const EMPTY_FILL As String = "252A36"
Private Const NUMBER_FILLS As String = "E9EDF5 C9DCF5 8EC5F2 4FA3E8 2F7FD6 5A5FD8 8B55D6 C04FC0 " & _
    "E8508C F5783C F9C537 4CC96F 18A38F B92D3A 75429E 0F6A86"
Private Const SYMBOL_FILLS As String = "E5484D 3E8EF7 F7CE46 3DBB6C A56EFF FF8F3F 3FD4E0 FF8FCF"
Private Const PIECE_FILLS As String = "3FD4E0 FF8F3F 3E6FF0 A56EFF E5484D 3DBB6C F7CE46 444B5E FFFFFF"
Private Const BAR_FILLS As String = "3DBB6C E5484D"
' Circle, triangle, square, diamond, star, heart, club and spade.
Private Const SYMBOLS As String = "25CF 25B2 25A0 25C6 2605 2665 2663 2660"

Public Function TileFill(ByVal tiles As TileSet, ByVal tile As Long) As Long
    Dim code As String
    code = EMPTY_FILL
    If tile > 0 Then
        code = Pick(Choose(tiles + 1, NUMBER_FILLS, SYMBOL_FILLS, PIECE_FILLS, BAR_FILLS), tile)
    End If
    TileFill = RGB(CLng("&H" & Left$(code, 2)), CLng("&H" & Mid$(code, 3, 2)), _
        CLng("&H" & Right$(code, 2)))
End Function

' Dark on a light fill, and white on a dark one.
Public Function InkOn(ByVal fill As Long) As Long
    Dim luma As Long
    luma = 3 * (fill Mod 256) + 6 * ((fill \ 256) Mod 256) + fill \ 65536
    If luma > 1500 Then InkOn = RGB(34, 37, 46) Else InkOn = vbWhite
End Function

Public Function TileLabel(ByVal tiles As TileSet, ByVal tile As Long) As Variant
    If tile = 0 Then
        TileLabel = Empty
    ElseIf tiles = NumberTiles Then
        TileLabel = 2 ^ tile
    Else
        TileLabel = ChrW(CLng("&H" & Pick(SYMBOLS, tile)))
    End If
End Function

Public Function NumberFontSize(ByVal label As Variant) As Long
    Dim digits As Long
    digits = Len(CStr(label))
    If digits <= 2 Then NumberFontSize = 36 Else NumberFontSize = 96 \ digits - 2
End Function

' Word number `place`, counted from 1 and wrapping round.
Private Function Pick(ByVal words As String, ByVal place As Long) As String
    Dim parts As Variant
    parts = Split(words, " ")
    Pick = parts((place - 1) Mod (UBound(parts) + 1))
End Function
