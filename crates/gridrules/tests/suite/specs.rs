//! The games that the contract, mutation and allocation tests run on.

/// A new game or preset joins those tests by an entry here.
pub const SPECS: &[&str] = &[
    "2048",
    "2048(rows=2,cols=3)",
    "2048(rows=3,cols=3,four_percent=100)",
    "samegame",
    "samegame(preset=standard)",
    "samegame(preset=standard,rows=3,cols=18,colors=2)",
    "samegame(preset=tatham,subtract=1)",
    "samegame(rows=6,cols=7,colors=5,clearable=true)",
    "tetris",
    "tetris(queue=tiosz)",
    "tetris(preset=research,queue=tiosz)",
    "tetris(preset=research)",
    "tetris(preset=research,rows=6,cols=4)",
    "tetris(preset=guideline)",
    "tetris(preset=guideline,level=14)",
    "tetris(preset=guideline,queue=tio,hold=t,kicks=srs+,half_turns=true,max_piece_ms=900)",
    "tetris(preset=guideline,rules=league,chain=6)",
    "tetris(preset=placements)",
    "tetris(preset=placements,rules=league,combo=1,chain=300)",
    "crossclear",
    "crossclear(rows=4,cols=5,colors=2,level=19,grow=2)",
    "crossclear(rows=5,cols=6,grow=1,clearable=true)",
];
