//! Draughts positions as FEN: `W:W31,K32:B1-12`.

use std::fmt;

use nom::bytes::complete::{tag_no_case, take_till, take_while};
use nom::character::complete::{char, digit1, multispace0, one_of, usize};
use nom::combinator::{opt, peek, rest};
use nom::multi::{many0, many0_count, separated_list0};
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};

use super::board::Board;
use super::geometry::Geometry;
use super::rules::Rules;
use super::streak::Streak;
use crate::game::{BadPosition, ByColor, Color, bit, squares};
use crate::platform::text::{joined, parse_all, quoted, unquoted};

/// A square or a range of squares, as written.
struct SquareRange {
    kings: bool,
    first: usize,
    last: usize,
}

type Side = (Color, Vec<SquareRange>);
/// The moves in a row of a Frisian king, and its square.
type Counted = (u8, Option<usize>);
type Fen = (Color, Vec<Side>, Option<ByColor<Counted>>);

pub(super) fn read<R: Rules>(text: &str) -> Result<Board<R>, BadPosition> {
    let (turn, sides, streaks) = match fen(bare(text), R::GEOMETRY) {
        Ok(("", parts)) if parts.2.is_none() || R::RULES.limits_king_moves => parts,
        unfinished => {
            let rest = quoted(unfinished.map_or(text, |(rest, _)| rest));
            return Err(BadPosition(format!("cannot read {rest}; a FEN is like W:W21,K22:B1-12")));
        }
    };
    if !matches!(sides[..], [(first, _), (second, _)] if first != second) {
        return Err(BadPosition("a FEN lists each side once, like W:W21,K22:B1-12".into()));
    }
    let (mut pieces, mut kings) = (ByColor::<u64>::default(), 0);
    for (color, entries) in sides {
        for entry in entries {
            if entry.first > entry.last {
                let SquareRange { first, last, .. } = entry;
                return Err(BadPosition(format!("the range {first}-{last} runs backwards")));
            }
            for number in entry.first..=entry.last {
                let square = R::GEOMETRY.checked_square(number).map_err(BadPosition)?;
                if square & (pieces.black | pieces.white) != 0 {
                    return Err(BadPosition(format!("square {number} is listed twice")));
                }
                if entry.kings {
                    kings |= square;
                } else if square & R::GEOMETRY.crowning_row(color) != 0 {
                    return Err(BadPosition(format!(
                        "the {color} man on {number} stands on its crowning row; a king is K{number}"
                    )));
                }
                pieces[color] |= square;
            }
        }
    }
    let mut board = Board::new(pieces, kings, turn);
    if let Some(streaks) = streaks {
        let read = |color| streak::<R>(streaks[color], pieces[color], kings);
        board.streaks = [read(turn)?, read(!turn)?];
    }
    Ok(board)
}

/// The square may be left out where the side has one king.
fn streak<R: Rules>(
    (moves, square): Counted,
    pieces: u64,
    kings: u64,
) -> Result<Streak, BadPosition> {
    // Lidraughts keeps the count of a side that has lost its last man, where it means nothing.
    if moves == 0 || pieces & !kings == 0 {
        return Ok(Streak::NONE);
    }
    let named =
        square.map_or(Ok(u64::MAX), |it| R::GEOMETRY.checked_square(it)).map_err(BadPosition)?;
    let king = Some(pieces & kings & named).filter(|king| king.is_power_of_two());
    let cause = "a count of moves needs its king's square, as in +0+228 for two moves of a white king to 28";
    king.map(|king| Streak::new(king, moves)).ok_or_else(|| BadPosition(cause.into()))
}

/// `text` without the quotes or the PDN tag around it.
fn bare(text: &str) -> &str {
    let tag = parse_all(preceded((char('['), multispace0, tag_no_case("FEN")), rest), text.trim());
    unquoted(tag.map_or(text, |value| value.trim_end_matches(']')))
}

fn fen(text: &str, board: Geometry) -> IResult<&str, Fen> {
    // Older versions of py-draughts put a colour before the mover.
    let both_sides = (symbol(":"), color, take_till(|c| c == ':'), symbol(":"), color);
    let extra = opt((color, symbol(":"), peek((color, both_sides))));
    let side =
        preceded(symbol(":"), (color, terminated(|it| entries(it, board), opt(symbol(",")))));
    let no_pieces =
        (symbol(":"), symbol(":")).map(|_| vec![(Color::White, vec![]), (Color::Black, vec![])]);
    // Lidraughts appends its move counters, as in `:H0:F1`.
    let counters = || many0_count((symbol(":"), symbol("HFhf"), digit1));
    let counted = || preceded(char('+'), (one_of("0123").map(|it| it as u8 - b'0'), opt(usize)));
    let streaks = preceded(symbol(":"), (counted(), counted()))
        .map(|(black, white)| ByColor { black, white });
    let parts = (color, no_pieces.or(many0(side)), preceded(counters(), opt(streaks)));
    delimited(extra, parts, (counters(), opt(symbol(".")))).parse(text)
}

fn color(text: &str) -> IResult<&str, Color> {
    symbol("BWbw").map_opt(|letter| Color::from_name(&letter.to_string())).parse(text)
}

fn entries(text: &str, board: Geometry) -> IResult<&str, Vec<SquareRange>> {
    let numbers = (usize, opt(preceded(symbol("-"), usize)));
    let named = (one_of("abcdefghij"), usize).map_opt(|(column, row)| {
        let (column, row) = (column as usize - 'a' as usize, board.size.checked_sub(row)?);
        let is_on_board = column.max(row) < board.size;
        Some((board.number_at(row, column).filter(|_| is_on_board)?, None))
    });
    let entry = (opt(symbol("Kk")), numbers.or(named)).map(|(king, (first, last))| SquareRange {
        kings: king.is_some(),
        first,
        last: last.unwrap_or(first),
    });
    // Lidraughts lists the men and kings that a capture under way has already taken.
    let ghost = (symbol("GP"), usize).map(|_| None);
    let entries = separated_list0(symbol(","), entry.map(Some).or(ghost));
    entries.map(|all| all.into_iter().flatten().collect()).parse(text)
}

/// One of `choices`, with any white space around it.
fn symbol<'a>(
    choices: &'static str,
) -> impl Parser<&'a str, Output = char, Error = nom::error::Error<&'a str>> {
    delimited(take_while(char::is_whitespace), one_of(choices), take_while(char::is_whitespace))
}

impl<R: Rules> fmt::Display for Board<R> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let piece = |index| {
            let crown = if self.kings & bit(index) == 0 { "" } else { "K" };
            format!("{crown}{}", R::RULES.square_names.of(R::GEOMETRY.number(index)))
        };
        let ByColor { black, white } =
            self.by_color().map(|set| joined(squares(set).map(piece), ","));
        let turn = if self.turn == Color::Black { 'B' } else { 'W' };
        write!(f, "{turn}:W{white}:B{black}")?;
        if self.streaks != [Streak::NONE; 2] {
            let square =
                |it: Streak| joined(squares(it.king()).map(|at| R::GEOMETRY.number(at)), "");
            let [own, other] = self.streaks.map(|it| format!("+{}{}", it.moves(), square(it)));
            let ByColor { black, white } = ByColor::seen_by(self.turn, own, other);
            write!(f, ":{black}{white}")?;
        }
        Ok(())
    }
}
