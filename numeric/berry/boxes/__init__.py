"""Berry's conjecture for all real beta parameters, by bisecting a cube. See docs/box-proof.md."""
