#![no_main]

duipai::fuzz_target!(duipai::internals::all_solvers("sliding"));
