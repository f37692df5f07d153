//! The messages of DXP, the DamExchange protocol: fields of fixed width, and a zero byte after.

use std::fmt;
use std::net::{IpAddr, SocketAddr};
use std::str::FromStr;
use std::time::Duration;

use nom::branch::alt;
use nom::bytes::complete::take;
use nom::character::complete::char;
use nom::combinator::{rest, value};
use nom::multi::length_count;
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::cells::Layout;
use crate::game::{Action, ByColor, Color, Setup};

pub(crate) const TERMINATOR: u8 = 0;
/// The most minutes or moves that a request can hold.
pub(crate) const MAX_COUNT: u16 = 999;

const LAYOUT: Layout =
    Layout { letters: ByColor { black: 'Z', white: 'W' }, squares: 50, is_reversed: false };

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Message {
    Request(GameRequest),
    /// The answer to a request.
    Accept {
        name: String,
        code: Code,
    },
    Move {
        seconds: u16,
        action: Action,
    },
    /// The other end answers with one of its own.
    End {
        claim: Claim,
        is_last: bool,
    },
    Chat(String),
    /// Asks to go back to where `color` is to make move `number`, counted from 1.
    Back {
        number: u16,
        color: Color,
    },
    BackAnswer(Code),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct GameRequest {
    pub(crate) version: u16,
    pub(crate) name: String,
    /// The colour of the end that is asked.
    pub(crate) follower: Color,
    /// Each side's time for `moves` moves, or for the game if that is 0.
    pub(crate) minutes: Minutes,
    pub(crate) moves: u16,
    /// `None` is the standard start.
    pub(crate) position: Option<Setup>,
}

impl GameRequest {
    pub(crate) const VERSION: u16 = 1;
}

/// A time as three characters can spell it: `075`, or a fraction such as `0.5` or `.25`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Minutes {
    hundredths: u32,
}

impl Minutes {
    pub(crate) const fn whole(minutes: u16) -> Self {
        Self { hundredths: 100 * minutes as u32 }
    }

    pub(crate) fn duration(self) -> Duration {
        Duration::from_millis(600) * self.hundredths
    }

    /// What to ask another program for. Moby Dam never answers a request for no time.
    pub(crate) fn or_one(self) -> Self {
        if self.hundredths == 0 { Self::whole(1) } else { self }
    }
}

impl FromStr for Minutes {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let minutes = text.trim().replace(',', ".").parse().ok();
        let minutes = minutes.filter(|minutes| (0.0..=f64::from(MAX_COUNT)).contains(minutes));
        let hundredths = minutes.map(|minutes: f64| (100.0 * minutes).round() as u32);
        let fits = |&it: &u32| it < 100 || (it < 1000 && it % 10 == 0) || it % 100 == 0;
        let advice = "DXP has three characters for it, as in 999, 1.5 or .25";
        hundredths.filter(fits).map(|hundredths| Self { hundredths }).ok_or(advice)
    }
}

impl fmt::Display for Minutes {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.hundredths / 100, self.hundredths % 100) {
            (whole, 0) => write!(f, "{whole:03}"),
            (whole, part) if part % 10 == 0 => write!(f, "{whole}.{}", part / 10),
            (_, part) => write!(f, ".{part:02}"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Code {
    Yes,
    Unsupported,
    No,
}

/// The result, as its sender sees it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Claim {
    Unknown,
    Loss,
    Draw,
    Win,
}

impl Claim {
    /// The same result as the other end sees it.
    pub(crate) fn mirrored(self) -> Self {
        match self {
            Self::Loss => Self::Win,
            Self::Win => Self::Loss,
            Self::Unknown | Self::Draw => self,
        }
    }
}

/// `HOST:PORT` from an address that may lack either: the host is then this machine.
pub(crate) fn full_address(address: &str) -> String {
    const PORT: u16 = 27531;
    let bare = address.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    if let Ok(host) = bare.unwrap_or(address).parse::<IpAddr>() {
        SocketAddr::new(host, PORT).to_string()
    } else if address.trim_start_matches(':').bytes().all(|byte| byte.is_ascii_digit()) {
        format!("127.0.0.1:{}", address.trim_start_matches(':'))
    } else if address.contains(':') {
        address.into()
    } else {
        format!("{address}:{PORT}")
    }
}

/// One character for each byte, so that the fields keep their widths whatever a name is encoded in.
pub(crate) fn decode(bytes: &[u8]) -> String {
    let bytes = bytes.strip_suffix(&[TERMINATOR]).unwrap_or(bytes).trim_ascii_start();
    bytes.iter().map(|&byte| char::from(byte)).collect::<String>().replace(char::is_control, " ")
}

impl Message {
    /// Whatever follows the last field is passed over.
    pub(crate) fn read(text: &str) -> Option<Self> {
        let end = (claim, number(1)).map(|(claim, stop)| Self::End { claim, is_last: stop == 1 });
        let back = (number(3), color).map(|(number, color)| Self::Back { number, color });
        let mut message = alt((
            preceded(char('R'), request).map(Self::Request),
            preceded(char('A'), (name, code)).map(|(name, code)| Self::Accept { name, code }),
            preceded(char('M'), travel),
            preceded(char('E'), end),
            preceded(char('C'), rest).map(|text: &str| Self::Chat(text.into())),
            preceded(char('B'), back),
            preceded(char('K'), code).map(Self::BackAnswer),
        ));
        message.parse(text).ok().map(|(_, message)| message)
    }
}

fn request(text: &str) -> IResult<&str, GameRequest> {
    let set_up = preceded(char('B'), take(1 + LAYOUT.squares)).map_opt(|text| LAYOUT.read(text));
    let position = alt((value(None, char('A')), set_up.map(Some)));
    let minutes = take(3_usize).map_res(Minutes::from_str);
    let (rest, (version, name, follower, minutes, moves, position)) =
        (number(2), name, color, minutes, number(3), position).parse(text)?;
    Ok((rest, GameRequest { version, name, follower, minutes, moves, position }))
}

fn travel(text: &str) -> IResult<&str, Message> {
    let square = || number(2).map(|square| square as u8);
    let fields = (number(4), square(), square(), length_count(number(2), square())).parse(text);
    let (rest, (seconds, from, to, victims)) = fields?;
    Ok((rest, Message::Move { seconds, action: Action::travel(vec![from, to], victims) }))
}

fn number<'a>(
    width: usize,
) -> impl Parser<&'a str, Output = u16, Error = nom::error::Error<&'a str>> {
    take(width).map_res(|digits: &str| digits.trim().parse())
}

fn name(text: &str) -> IResult<&str, String> {
    take(32_usize).map(|name: &str| name.trim().to_owned()).parse(text)
}

fn color(text: &str) -> IResult<&str, Color> {
    alt((value(Color::Black, char('Z')), value(Color::White, char('W')))).parse(text)
}

fn code(text: &str) -> IResult<&str, Code> {
    number(1)
        .map(|digit| [Code::Yes, Code::Unsupported, Code::No][digit.min(2) as usize])
        .parse(text)
}

fn claim(text: &str) -> IResult<&str, Claim> {
    let claims = [Claim::Unknown, Claim::Loss, Claim::Draw, Claim::Win];
    number(1).map(|digit| *claims.get(digit as usize).unwrap_or(&Claim::Unknown)).parse(text)
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Request(GameRequest { version, name, follower, minutes, moves, position }) => {
                let follower = LAYOUT.letters[*follower];
                write!(f, "R{version:02}{name:32.32}{follower}{minutes}{moves:03}")?;
                match position {
                    Some(position) => write!(f, "B{}", LAYOUT.write(*position)),
                    None => f.write_str("A"),
                }
            }
            Self::Accept { name, code } => write!(f, "A{name:32.32}{}", *code as u8),
            Self::Move { seconds, action } => {
                write!(f, "M{:04}", seconds.min(&9999))?;
                let Action::Travel { route, victims, .. } = action else { return Ok(()) };
                let ends = route.first().into_iter().chain(route.last());
                let count = victims.len() as u8;
                ends.chain([&count]).chain(victims).try_for_each(|number| write!(f, "{number:02}"))
            }
            Self::End { claim, is_last } => write!(f, "E{}{}", *claim as u8, u8::from(*is_last)),
            // A message may have 127 characters.
            Self::Chat(text) => write!(f, "C{text:.126}"),
            Self::Back { number, color } => write!(f, "B{number:03}{}", LAYOUT.letters[*color]),
            Self::BackAnswer(code) => write!(f, "K{}", *code as u8),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_message_is_written_as_it_is_read() {
        let (name, cells) = (format!("{:32}", "A peer"), format!("Z{}wW", "e".repeat(47)));
        let requests = [format!("R01{name}W003075A"), format!("R01{name}Z000000BZ{cells}")];
        let others = ["M0000322800", "M001205250422122320", "E21", "Chello", "B005Z", "K2"];
        for text in
            requests.into_iter().chain(others.map(String::from)).chain([format!("A{name}0")])
        {
            assert_eq!(Message::read(&text).unwrap().to_string(), text);
        }
    }

    #[test]
    fn minutes_may_be_a_fraction() {
        for (text, written, seconds) in
            [("0.5", "0.5", 30), ("1,5", "1.5", 90), ("0.25", ".25", 15), (" 2.", "002", 120)]
        {
            let minutes: Minutes = text.parse().unwrap();
            assert_eq!((&*minutes.to_string(), minutes.duration().as_secs()), (written, seconds));
        }
        for text in ["", "-1", "nan", "1000", "10.5", "1.25"] {
            assert!(text.parse::<Minutes>().is_err(), "{text}");
        }
    }

    #[test]
    fn an_address_without_a_host_is_on_loopback() {
        assert_eq!(
            ["7", ":7", "::1", "localhost", "localhost:7"].map(full_address),
            ["127.0.0.1:7", "127.0.0.1:7", "[::1]:27531", "localhost:27531", "localhost:7"]
        );
        assert_eq!(["[::1]", "[::1]:7"].map(full_address), ["[::1]:27531", "[::1]:7"]);
    }

    #[test]
    fn a_name_is_counted_in_bytes() {
        let text = decode(format!("A{:31}0\0", "Zoë").as_bytes());
        assert!(matches!(Message::read(&text), Some(Message::Accept { code: Code::Yes, .. })));
    }

    #[test]
    fn a_message_that_is_cut_short_is_none() {
        for text in ["", "R01", "M00003228", "M000033240229", "M0000xx2800", "E1", "B005", "X"] {
            assert_eq!(Message::read(text), None, "{text}");
        }
    }
}
