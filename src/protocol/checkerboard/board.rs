//! CheckerBoard's board, its piece codes, and its list of moves.

use crate::engine::Variant;
use crate::game::{Action, BadPosition, ByColor, Color, Setup, bit};
use crate::platform::text::joined;

/// Piece codes by `x` and `y`.
pub(super) type Cells = [[i32; 8]; 8];

const WHITE: i32 = 1;
const BLACK: i32 = 2;
const MAN: i32 = 4;
const KING: i32 = 8;

/// Each square's number with its `x` and `y`. Both are 0 in a corner that is played on.
fn squares(variant: Variant) -> impl Iterator<Item = (u8, [usize; 2])> {
    let cells = (0..8).flat_map(|y| (0..8).map(move |x| [x, y]));
    let flip = if variant.square_at(0, 0).is_some() { 0 } else { 7 };
    cells.filter_map(move |[x, y]| Some((variant.square_at(y, x ^ flip)?, [x, y])))
}

pub(super) fn read(variant: Variant, cells: &Cells, color: i32) -> Result<Setup, BadPosition> {
    let side = |code| match code {
        WHITE => Ok(Color::White),
        BLACK => Ok(Color::Black),
        _ => Err(BadPosition("a colour is neither 1 nor 2".into())),
    };
    let mut setup = Setup { pieces: ByColor::default(), kings: 0, turn: side(color)? };
    for (number, [x, y]) in squares(variant).filter(|&(_, [x, y])| cells[x][y] != 0) {
        let square = bit(usize::from(number) - 1);
        setup.pieces[side(cells[x][y] & !(MAN | KING))?] |= square;
        if cells[x][y] & KING != 0 {
            setup.kings |= square;
        }
    }
    Ok(setup)
}

pub(super) fn write(variant: Variant, setup: Setup, cells: &mut Cells) {
    for (number, [x, y]) in squares(variant) {
        cells[x][y] = code(setup, number);
    }
}

fn code(setup: Setup, number: u8) -> i32 {
    let index = usize::from(number) - 1;
    let kind = if setup.kings & bit(index) == 0 { MAN } else { KING };
    match setup.pieces.owner(bit(index)) {
        Some(Color::White) => WHITE | kind,
        Some(Color::Black) => BLACK | kind,
        None => 0,
    }
}

/// The reply to `get movelist`.
pub(super) fn move_list(variant: Variant, setup: Setup) -> String {
    let entry = |(action, after): &(Action, Setup)| {
        let Action::Travel { route, victims, .. } = action else { return None };
        let (from, to) = (*route.first()?, *route.last()?);
        let mut fields =
            vec![victims.len() as i32, code(setup, from), code(*after, to), from.into(), to.into()];
        for hop in route.windows(2) {
            if let Some(&victim) = victims.iter().find(|&&it| is_between(variant, it, hop)) {
                fields.extend([hop[1].into(), victim.into(), code(setup, victim)]);
            }
        }
        Some(joined(fields, ",") + ";")
    };
    match variant.moves_in_full(setup) {
        moves if moves.is_empty() => "movelist 0".into(),
        moves => format!("movelist {},{}", moves.len(), joined(moves.iter().filter_map(entry), "")),
    }
}

/// Whether `square` lies on the diagonal between the two squares of `hop`.
fn is_between(variant: Variant, square: u8, hop: &[u8]) -> bool {
    let place = |number| squares(variant).find(|it| it.0 == number).map_or([0; 2], |it| it.1);
    let [[x, y], [x0, y0], [x1, y1]] = [square, hop[0], hop[1]].map(place);
    x.abs_diff(x0) == y.abs_diff(y0)
        && (x0.min(x1)..x0.max(x1)).contains(&x)
        && (y0.min(y1)..y0.max(y1)).contains(&y)
}
