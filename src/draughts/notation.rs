//! Draughts moves and diagrams as text.

use super::board::{Board, Move};
use super::fen;

use super::rules::{Precedence, Rules};
use crate::game::{
    Action, BadPosition, Color, Notation, Objection, Piece, Position, SquareNames, squares,
};
use crate::platform::text::joined;

impl<R: Rules> Notation for Board<R> {
    const SIZE: usize = R::GEOMETRY.size;
    const SQUARE_NAMES: SquareNames = R::RULES.square_names;

    fn square_at(row: usize, column: usize) -> Option<u8> {
        R::GEOMETRY.number_at(row, column).map(|number| number as u8)
    }

    fn read(text: &str) -> Result<Self, BadPosition> {
        fen::read(text)
    }

    fn diagram(&self) -> String {
        let size = R::GEOMETRY.size;
        let rows = (0..size).map(|row| {
            let numbers = (0..size).map(|column| R::GEOMETRY.number_at(row, column));
            let pieces = numbers.clone().map(|number| number.map_or(' ', |n| self.symbol(n)));
            let key = numbers.map(|number| {
                number.map_or("  ".into(), |n| format!("{:>2}", Self::SQUARE_NAMES.of(n as u8)))
            });
            format!("{}    {}", joined(pieces, " "), joined(key, "").trim_end())
        });
        format!("b black, w white, capitals are kings\n{}", joined(rows, "\n"))
    }

    fn piece(&self, square: u8) -> Option<Piece> {
        let square = R::GEOMETRY.checked_square(square.into()).ok()?;
        let color = self.by_color().owner(square)?;
        Some(Piece { color, is_king: square & self.kings != 0 })
    }

    fn spell(&self, mv: Move) -> Action {
        let ends = self.ends(mv);
        let is_ambiguous = self.victims(mv) != 0 && self.moves_between(ends).len() > 1;
        if is_ambiguous { self.spell_in_full(mv) } else { self.travel(mv, &ends) }
    }

    fn spell_in_full(&self, mv: Move) -> Action {
        self.travel(mv, self.routes(mv).first().map_or(&self.ends(mv), |route| route))
    }

    fn interpret(&self, action: &Action) -> Result<Move, Objection> {
        let (route, victims) = match action {
            Action::Travel { route, victims, names }
                if *names == SquareNames::Numbers || R::GEOMETRY.takes_algebraic() =>
            {
                (route, &victims[..])
            }
            Action::Pass => return Err(Objection::Illegal("draughts has no pass".into())),
            _ => (&Vec::new(), &[][..]),
        };
        let (route, victims) = (checked_squares::<R>(route)?, checked_squares::<R>(victims)?);
        let [from, .., to] = route[..] else {
            return Err(Objection::Illegal(match Self::SQUARE_NAMES {
                SquareNames::Numbers => "a draughts move joins numbered squares".into(),
                SquareNames::Algebraic => "a move joins dark squares, as in c3-d4".into(),
            }));
        };
        let mut fits = self.moves_between([from, to]);
        if route.len() > 2 {
            fits.retain(|&mv| self.routes(mv).iter().any(|whole| is_part_of(&route, whole)));
        }
        if let Some(victims) = victims.into_iter().reduce(|set, square| set | square) {
            fits.retain(|&mv| self.victims(mv) == victims);
        }
        // A whole route has no longer spelling, so it names its move.
        if fits.len() > 1 && fits.iter().any(|&mv| self.routes(mv).contains(&route)) {
            fits.retain(|&mv| self.routes(mv).contains(&route));
        }
        match fits[..] {
            [mv] => Ok(mv),
            [] => Err(Objection::Illegal(self.why_not(from))),
            _ => Err(Objection::Ambiguous(fits.into_iter().map(|mv| self.spell(mv)).collect())),
        }
    }
}

impl<R: Rules> Board<R> {
    fn travel(&self, mv: Move, route: &[u64]) -> Action {
        Action::Travel {
            route: route.iter().copied().flat_map(numbers::<R>).collect(),
            victims: numbers::<R>(self.victims(mv)).collect(),
            names: Self::SQUARE_NAMES,
        }
    }

    fn ends(&self, mv: Move) -> [u64; 2] {
        [self.origin(mv), self.destination(mv)]
    }

    fn moves_between(&self, ends: [u64; 2]) -> Vec<Move> {
        self.moves().into_iter().filter(|&mv| self.ends(mv) == ends).collect()
    }

    /// Why a move from the square `from` is not among the legal ones.
    fn why_not(&self, from: u64) -> String {
        let number = joined(numbers::<R>(from).map(|it| Self::SQUARE_NAMES.of(it)), "");
        if from & self.other != 0 {
            format!("the piece on {number} is {}, and it is {}'s turn", !self.turn, self.turn)
        } else if from & self.own == 0 {
            format!("there is no piece on {number}")
        } else if self.capturers() == 0 && from & self.kings & !self.free_kings() != 0 {
            format!("the king on {number} has moved three times in a row")
        } else if self.capturers() == 0 {
            format!("the piece on {number} cannot move there")
        } else {
            let duty = match R::RULES.precedence {
                Precedence::Free => "a capture must be completed",
                Precedence::MostPieces => "the most pieces must be taken",
                _ => "the capture that ranks highest must be made",
            };
            format!("capturing is compulsory, and {duty}")
        }
    }

    fn symbol(&self, number: usize) -> char {
        let Some(Piece { color, is_king }) = self.piece(number as u8) else { return '.' };
        let letter = if color == Color::Black { 'b' } else { 'w' };
        if is_king { letter.to_ascii_uppercase() } else { letter }
    }
}

/// Whether `whole` has all the squares of `route`, in their order.
fn is_part_of(route: &[u64], whole: &[u64]) -> bool {
    let mut landings = whole.iter();
    route.iter().all(|square| landings.any(|landing| landing == square))
}

fn checked_squares<R: Rules>(numbers: &[u8]) -> Result<Vec<u64>, Objection> {
    let squares = numbers.iter().map(|&number| R::GEOMETRY.checked_square(number.into()));
    squares.collect::<Result<_, _>>().map_err(Objection::Illegal)
}

fn numbers<R: Rules>(set: u64) -> impl Iterator<Item = u8> {
    squares(set).map(|index| R::GEOMETRY.number(index))
}
