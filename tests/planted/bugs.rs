//! Realistic bugs for each built-in problem. The tests, a fuzz target and an example all use them
//! to show that the harness can fail. None of this is in the shipped solvers.

use duipai::macro_support::Fuzzed;
use duipai::solvers::ball::{self, Strategy};
use duipai::solvers::game2048::{Direction, IllegalMove, Move, Outcome, Rules};
use duipai::{Campaign, Problem, problems};

pub type Fuzz = Box<dyn Fn(&[u8]) -> bool + Send + Sync>;

/// Every bug by name: as a campaign, as a test of bytes, and for `fuzz_target!`.
pub fn all() -> Vec<(&'static str, Campaign, Fuzz, Fuzzed)> {
    vec![
        planted("2048-merges-twice", || game(Rules::Strict, GameBug::MergesTwice)),
        planted("2048-merges-from-the-far-side", || game(Rules::Lenient, GameBug::FarSideFirst)),
        planted("2048-skips-the-last-game-over-test", || {
            game(Rules::Strict, GameBug::SkipsLastTest)
        }),
        planted("sliding-forgets-the-blank", || {
            problems::sliding(|tiles| inversions(tiles.iter().filter(|&&tile| tile != 0)) % 2 == 0)
        }),
        planted("sliding-counts-the-blank", || {
            problems::sliding(|tiles| (inversions(tiles.iter()) + blank_at(tiles) / 4) % 2 == 1)
        }),
        planted("grid-trusts-parity-on-a-line", || {
            problems::sliding_grid(|rows, cols, tiles| {
                let width = if cols % 2 == 0 { Width::Even } else { Width::Odd };
                is_solvable_by_parity(rows, cols, tiles, width)
            })
        }),
        planted("grid-treats-all-widths-as-even", || {
            problems::sliding_grid(|rows, cols, tiles| match rows.min(cols) {
                1 => tiles.iter().filter(|&&tile| tile != 0).is_sorted(),
                _ => is_solvable_by_parity(rows, cols, tiles, Width::Even),
            })
        }),
        planted("ball-assumes-a-first-move", || problems::ball(starts_with_a_pair)),
        planted("ball-joins-moves-too-eagerly", || problems::ball(joins_eagerly)),
    ]
}

fn planted<P: Problem>(
    name: &'static str,
    make: fn() -> P,
) -> (&'static str, Campaign, Fuzz, Fuzzed) {
    let problem = make();
    (
        name,
        Campaign::new(make()),
        Box::new(move |bytes| duipai::fuzz(&problem, bytes)),
        make().into(),
    )
}

#[derive(Clone, Copy, PartialEq)]
enum GameBug {
    MergesTwice,
    FarSideFirst,
    SkipsLastTest,
}

fn game(rules: Rules, bug: GameBug) -> impl Problem {
    problems::game2048(rules, move |moves| {
        let mut board = [[0; 4]; 4];
        for (index, step) in moves.iter().enumerate() {
            let cell = &mut board[usize::from(step.row)][usize::from(step.col)];
            if std::mem::replace(cell, step.tile.into()) != 0 {
                return Err(IllegalMove { index });
            }
            slide(&mut board, step, bug);
            let tests_last = rules == Rules::Strict && bug != GameBug::SkipsLastTest;
            if (tests_last || index + 1 < moves.len()) && !board.as_flattened().contains(&0) {
                return Ok(Outcome::GameOver);
            }
        }
        Ok(Outcome::Board(board))
    })
}

fn slide(board: &mut [[u32; 4]; 4], step: &Move, bug: GameBug) {
    for line in 0..4 {
        let cells = [0, 1, 2, 3].map(|at| match step.direction {
            Direction::Left => (line, at),
            Direction::Right => (line, 3 - at),
            Direction::Up => (at, line),
            Direction::Down => (3 - at, line),
        });
        let mut tiles: Vec<_> =
            cells.iter().map(|&(row, col)| board[row][col]).filter(|&tile| tile != 0).collect();
        if bug == GameBug::FarSideFirst {
            tiles.reverse();
        }
        let mut at = 0;
        while at + 1 < tiles.len() {
            let merges = tiles[at] == tiles[at + 1];
            if merges {
                tiles[at] += tiles.remove(at + 1);
            }
            let may_merge_again = merges && bug == GameBug::MergesTwice;
            if !may_merge_again {
                at += 1;
            }
        }
        if bug == GameBug::FarSideFirst {
            tiles.reverse();
        }
        tiles.resize(4, 0);
        for ((row, col), tile) in cells.into_iter().zip(tiles) {
            board[row][col] = tile;
        }
    }
}

fn inversions<T: Ord>(tiles: impl Iterator<Item = T>) -> usize {
    let tiles: Vec<_> = tiles.collect();
    (0..tiles.len())
        .map(|at| tiles[..at].iter().filter(|&earlier| *earlier > tiles[at]).count())
        .sum()
}

fn blank_at<T: Default + PartialEq>(tiles: &[T]) -> usize {
    tiles.iter().position(|tile| *tile == T::default()).unwrap_or(0)
}

/// The parity rule counts the blank's row only on a board of even width.
enum Width {
    Even,
    Odd,
}

fn is_solvable_by_parity(rows: usize, cols: usize, tiles: &[u32], width: Width) -> bool {
    // Counting inversions takes quadratic time, which on a large board would be a second bug.
    if tiles.len() > 400 {
        return duipai::solvers::sliding::is_solvable(rows, cols, tiles) == Some(true);
    }
    let rows_below_blank = match width {
        Width::Even => rows - 1 - blank_at(tiles) / cols,
        Width::Odd => 0,
    };
    (inversions(tiles.iter().filter(|&&tile| tile != 0)) + rows_below_blank).is_multiple_of(2)
}

fn split(poles: &[Vec<u8>]) -> Vec<ball::Move> {
    ball::solve_with(Strategy::Split, poles).unwrap_or_default()
}

/// Drops moves that undo each other, starting from a first move that a sorted input lacks.
fn starts_with_a_pair(poles: &[Vec<u8>]) -> Vec<ball::Move> {
    let moves = split(poles);
    let mut kept = vec![moves[0]];
    for &step in &moves[1..] {
        if kept.pop_if(|last| (last.from, last.to) == (step.to, step.from)).is_none() {
            kept.push(step);
        }
    }
    kept
}

/// Joins `a -> b` and a later `b -> c` into `a -> c`, though `c` may have been used in between.
fn joins_eagerly(poles: &[Vec<u8>]) -> Vec<ball::Move> {
    let mut kept: Vec<ball::Move> = Vec::new();
    for step in split(poles) {
        let last_visit = kept
            .iter_mut()
            .rev()
            .take(3)
            .find(|earlier| [earlier.from, earlier.to].contains(&step.from));
        match last_visit {
            Some(earlier) if earlier.to == step.from && earlier.from != step.to => {
                earlier.to = step.to
            }
            _ => kept.push(step),
        }
    }
    kept
}
