//! The network's integer arithmetic, for each CPU path. It wraps, as a file may hold any weights.

mod portable;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#[cfg_attr(target_arch = "x86_64", path = "avx2.rs")]
#[cfg_attr(target_arch = "aarch64", path = "neon.rs")]
mod simd;

use super::shape::{Embedding, Head, Vector};
use crate::platform::cpu::{Cpu, kernel};

#[inline(always)]
pub(crate) fn add_embedding(cpu: impl Cpu, sum: &mut Vector, embedding: &Embedding) {
    kernel!(cpu, add_embedding(sum, embedding));
}

/// `sum + factor * term`. Left to itself, the compiler splits an array of vectors at odd places.
#[inline(always)]
pub(super) fn add_multiple(cpu: impl Cpu, sum: Vector, term: Vector, factor: i16) -> Vector {
    kernel!(cpu, add_multiple(sum, term, factor))
}

/// The head's output for the summed embeddings, which it overwrites.
#[inline(always)]
pub(super) fn output(cpu: impl Cpu, head: Head, inputs: &mut [Vector]) -> i32 {
    kernel!(cpu, output(head, inputs))
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::eval::{LANES, Shape};
    use crate::game::random::generator;
    use crate::platform::cpu::{Portable, dispatch};

    fn evaluate(cpu: impl Cpu, head: Head, embeddings: &[Embedding]) -> i32 {
        let count = head.input_bias.len();
        let mut inputs = vec![Vector::default(); count];
        for (index, embedding) in embeddings.iter().enumerate() {
            add_embedding(cpu, &mut inputs[index % count], embedding);
        }
        output(cpu, head, &mut inputs)
    }

    #[test]
    fn every_path_agrees_on_any_weights() {
        let mut random = generator(Some(1));
        for case in 0..300 {
            let shape =
                Shape { width: LANES << (case % 3), hidden: LANES << (case % 2), phases: 1 };
            let vector = |_| Vector(random.random::<[i16; LANES]>().map(|it| it >> (case / 30)));
            let heads: Vec<_> = (0..shape.head_size() / LANES).map(vector).collect();
            let (head, embeddings): (_, [Embedding; 24]) =
                (Head::new(shape, &heads, 0), random.random());
            let tuned = dispatch!(|cpu| evaluate(cpu, head, &embeddings));
            assert_eq!(tuned, evaluate(Portable, head, &embeddings));
            let (sum, term, factor) = (heads[0], heads[1], random.random());
            let tuned = dispatch!(|cpu| add_multiple(cpu, sum, term, factor));
            assert_eq!(tuned, add_multiple(Portable, sum, term, factor));
        }
    }
}
