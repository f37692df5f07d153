//! Notes as SGF has them: a tree of moves in which the first branch goes on with the line.

use super::builder::{Written, WrittenNote};
use super::notes::{Note, USUAL_MARKS, notes_after, usual_mark};
use super::record::GameRecord;
use super::sgf;
use crate::formats::properties::{Property, Syntax};
use crate::game::{Action, Color};

/// The property and value for each of the [`USUAL_MARKS`].
const MARKS: [(&str, &str); 6] =
    [("TE", "1"), ("BM", "1"), ("TE", "2"), ("BM", "2"), ("IT", ""), ("DO", "")];

/// What a game's text is made of, within its outer parentheses.
pub(super) enum Part<'a> {
    Open,
    Close,
    /// A semicolon.
    Node,
    Property(Property<'a>),
}

/// Nodes refer to each other by their place in one list, which begins with the root.
struct Node<M> {
    /// The root has none.
    mv: Option<M>,
    /// Comments and marks.
    notes: Vec<Note>,
    children: Vec<usize>,
}

fn add_child<M>(tree: &mut Vec<Node<M>>, parent: usize, mv: M) -> usize {
    let child = tree.len();
    tree[parent].children.push(child);
    tree.push(Node { mv: Some(mv), notes: Vec::new(), children: Vec::new() });
    child
}

fn root<M>() -> Vec<Node<M>> {
    vec![Node { mv: None, notes: Vec::new(), children: Vec::new() }]
}

/// The notes, each after so many moves of the first branch.
pub(super) fn read(parts: &[Part]) -> Vec<(usize, WrittenNote)> {
    enum Task {
        /// The moves that follow a node.
        Sequel(usize),
        Variation(usize),
        Close,
    }
    let tree = tree_of(parts);
    let own = |node: usize| tree[node].notes.iter().cloned().map(WrittenNote::Plain);
    let mut notes: Vec<_> = own(0).map(|note| (0, note)).collect();
    let (mut tasks, mut moves, mut depth) = (vec![Task::Sequel(0)], 0, 0);
    while let Some(task) = tasks.pop() {
        let (node, others) = match task {
            Task::Sequel(parent) => match &tree[parent].children[..] {
                [first, others @ ..] => (*first, others),
                [] => continue,
            },
            Task::Variation(node) => {
                depth += 1;
                notes.push((moves, WrittenNote::Plain(Note::Open)));
                tasks.push(Task::Close);
                (node, &[][..])
            }
            Task::Close => {
                depth -= 1;
                notes.push((moves, WrittenNote::Plain(Note::Close)));
                continue;
            }
        };
        match tree[node].mv.filter(|_| depth > 0).map(|text| (text, sgf::action(text))) {
            None => moves += 1,
            Some((_, Ok(action))) => {
                let spelling = action.to_string();
                notes.push((moves, WrittenNote::Move(Written::Action(action), spelling)));
            }
            Some((text, Err(_))) => {
                notes.push((moves, WrittenNote::Plain(Note::Comment(text.into()))));
            }
        }
        notes.extend(own(node).map(|note| (moves, note)));
        tasks.push(Task::Sequel(node));
        tasks.extend(others.iter().rev().map(|&other| Task::Variation(other)));
    }
    notes
}

fn tree_of<'a>(parts: &'a [Part]) -> Vec<Node<&'a str>> {
    let (mut tree, mut current, mut forks) = (root(), 0, Vec::new());
    // A node's notes may stand before its move, and so may those at the head of a branch.
    let mut waiting = Vec::new();
    for part in parts {
        match part {
            Part::Node if forks.last() == Some(&current) => {}
            Part::Node => tree[current].notes.append(&mut waiting),
            Part::Open => {
                tree[current].notes.append(&mut waiting);
                forks.push(current);
            }
            Part::Close => {
                tree[current].notes.append(&mut waiting);
                current = forks.pop().unwrap_or(current);
            }
            Part::Property(it) if Color::from_name(it.name).is_some() => {
                current = add_child(&mut tree, current, it.value.trim());
            }
            Part::Property(it) => waiting.extend(note_of(it)),
        }
    }
    tree[current].notes.append(&mut waiting);
    tree
}

pub(super) fn note_of(Property { name, value, .. }: &Property) -> Option<Note> {
    if ["C", "GC"].iter().any(|it| name.eq_ignore_ascii_case(it)) {
        return Some(Note::Comment(value.trim().into()));
    }
    let fits = |it: &(&str, &str)| name.eq_ignore_ascii_case(it.0) && (it.1 != "2" || value == "2");
    MARKS.iter().rposition(fits).map(|index| Note::Mark(USUAL_MARKS[index].into()))
}

/// All that follows the root's own properties, up to the last parenthesis.
pub(super) fn write(record: &GameRecord) -> String {
    enum Task {
        Node { node: usize, is_alone: bool },
        Text(&'static str),
    }
    let tree = tree_of_record(record);
    let (mut text, mut tasks) = (String::new(), vec![Task::Node { node: 0, is_alone: true }]);
    while let Some(task) = tasks.pop() {
        let (Node { mv, notes, children }, is_alone) = match task {
            Task::Node { node, is_alone } => (&tree[node], is_alone),
            Task::Text(piece) => {
                text += piece;
                continue;
            }
        };
        // Quarry writes no passes, so one is written only if something hangs on it.
        let is_implied = is_alone && notes.is_empty() && !children.is_empty();
        if let Some((color, action)) = mv.as_ref().filter(|it| it.1 != Action::Pass || !is_implied)
        {
            text.extend(sgf::node(*color, action));
        }
        text += &properties(notes);
        if let [node] = children[..] {
            tasks.push(Task::Node { node, is_alone: true });
        } else {
            let branch =
                |&node| [Task::Text(")\n"), Task::Node { node, is_alone: false }, Task::Text("(")];
            tasks.extend(children.iter().rev().flat_map(branch));
        }
    }
    text
}

fn tree_of_record(record: &GameRecord) -> Vec<Node<(Color, Action)>> {
    let (mut tree, notes) = (root(), record.notes());
    // The main line comes first, so that it is the first branch everywhere.
    for (parent, ply) in record.plies().into_iter().enumerate() {
        add_child(&mut tree, parent, ply);
    }
    for ply in 0..tree.len() {
        // Where a variation would begin, and the node that a move would follow.
        let (mut fork, mut current, mut outer) = (ply.saturating_sub(1), ply, Vec::new());
        let (mut waiting, mut is_at_head) = (Vec::new(), false);
        for (_, note) in notes_after(notes, ply) {
            match note {
                Note::Open => {
                    outer.push((fork, current));
                    (current, is_at_head) = (fork, true);
                }
                Note::Close => {
                    ((fork, current), is_at_head) = (outer.pop().unwrap_or((fork, current)), false);
                }
                Note::Move(color, action) => {
                    let child = add_child(&mut tree, current, (*color, action.clone()));
                    (fork, current, is_at_head) = (current, child, false);
                }
                Note::Unplayable(spelling) => waiting.push(Note::Comment(spelling.clone())),
                Note::Comment(_) | Note::Mark(_) => waiting.push(note.clone()),
            }
            if !is_at_head {
                tree[current].notes.append(&mut waiting);
            }
        }
    }
    tree
}

/// A node may have one mark and one comment.
fn properties(notes: &[Note]) -> String {
    let (mut mark, mut comments) = (None, Vec::new());
    for note in notes {
        match note {
            Note::Mark(text) if mark.is_none() && usual_mark(text).is_some() => {
                mark = usual_mark(text);
            }
            Note::Mark(text) | Note::Comment(text) => comments.push(&**text),
            _ => {}
        }
    }
    let mark =
        mark.map_or(String::new(), |index| format!("{}[{}]", MARKS[index].0, MARKS[index].1));
    mark + &Syntax::Sgf.written(&[("C", &comments.join("\n"))])
}
