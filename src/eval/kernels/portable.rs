//! The network in plain integer code.

use crate::eval::shape::{Embedding, Head, LANES, Vector, WEIGHT_BITS};

#[inline(always)]
pub(super) fn add_embedding(sum: &mut Vector, embedding: &Embedding) {
    *sum = add(*sum, Vector(embedding.map(i16::from)));
}

#[inline(always)]
pub(super) fn add_multiple(sum: Vector, term: Vector, factor: i16) -> Vector {
    add(sum, Vector(term.0.map(|value| value.wrapping_mul(factor))))
}

#[inline(always)]
pub(super) fn output(head: Head, inputs: &mut [Vector]) -> i32 {
    let mut output = 0_i32;
    for (index, input) in inputs.iter_mut().enumerate() {
        *input = add(*input, head.input_bias[index]);
        output = output
            .wrapping_add(dot(&input.0, &head.from_inputs[index].0))
            .wrapping_add(dot(&relu(*input).0, &head.from_positive_inputs[index].0));
    }
    let pairs: &[[i16; 2]] = bytemuck::cast_slice(inputs);
    let weights: &[[[i16; 2]; LANES]] = bytemuck::cast_slice(head.hidden_weights);
    for (group, weights) in weights.chunks_exact(pairs.len()).enumerate() {
        let mut totals = [0_i32; LANES];
        for (pair, weights) in pairs.iter().zip(weights) {
            for (total, weights) in totals.iter_mut().zip(weights) {
                *total = total.wrapping_add(dot(pair, weights));
            }
        }
        let narrow = |total: i32| (total >> WEIGHT_BITS).clamp(i16::MIN.into(), i16::MAX.into());
        let hidden = add(Vector(totals.map(|total| narrow(total) as i16)), head.hidden_bias[group]);
        output = output.wrapping_add(dot(&relu(hidden).0, &head.from_hidden[group].0));
    }
    output
}

#[inline(always)]
fn add(a: Vector, b: Vector) -> Vector {
    Vector(std::array::from_fn(|lane| a.0[lane].wrapping_add(b.0[lane])))
}

#[inline(always)]
fn relu(vector: Vector) -> Vector {
    Vector(vector.0.map(|value| value.max(0)))
}

#[inline(always)]
fn dot<const N: usize>(values: &[i16; N], weights: &[i16; N]) -> i32 {
    let products = values.iter().zip(weights).map(|(&a, &b)| i32::from(a) * i32::from(b));
    products.fold(0, i32::wrapping_add)
}
