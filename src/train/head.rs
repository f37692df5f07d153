//! A head of the network in floating point: its forward pass, its backward pass and its updates.

use std::array::from_fn;

use bytemuck::cast_slice;
use rand::RngExt;

use crate::eval::{Adam, LANES, Shape, VALUE_BITS, WEIGHT_BITS};
use crate::game::random::Random;

/// The examples whose gradients make one step.
const BATCH: u32 = 128;
/// How much of itself a weight loses in a step of size 1.
const WEIGHT_DECAY: f32 = 0.05;

#[derive(Clone)]
pub(super) struct FloatHead {
    shape: Shape,
    /// In the order of `Shape::head_parts`, with each hidden unit's weights in a row.
    values: Vec<f32>,
    /// Summed over the examples since the last step.
    gradient: Vec<f32>,
    examples: u32,
    adam: Adam,
}

/// What one example leaves in the layers. It is kept from one to the next, for its memory.
pub(super) struct Activations {
    /// The summed embeddings, to which the forward pass adds the bias.
    pub(super) inputs: Vec<f32>,
    hidden: Vec<f32>,
    /// How much each input counts in the output, leaving the hidden units aside.
    slopes: Vec<f32>,
    pub(super) input_gradient: Vec<f32>,
}

impl Activations {
    pub(super) fn new(shape: Shape) -> Self {
        let [inputs, slopes, input_gradient] = from_fn(|_| vec![0.0; 2 * shape.width]);
        Self { inputs, hidden: vec![0.0; shape.hidden], slopes, input_gradient }
    }
}

impl FloatHead {
    pub(super) fn random(shape: Shape, random: &mut Random) -> Self {
        let range = 0.35 * (LANES as f32 / shape.width as f32).sqrt();
        let values = (0..shape.head_size()).map(|_| random.random_range(-range..range));
        Self::new(shape, values.collect())
    }

    /// Undoes `quantize`, but for its rounding.
    pub(super) fn dequantize(shape: Shape, head: &[i16]) -> Self {
        let values = quantization(shape).map(|(index, one)| f32::from(head[index]) / one);
        Self::new(shape, values.collect())
    }

    fn new(shape: Shape, values: Vec<f32>) -> Self {
        let (gradient, adam) = (vec![0.0; values.len()], Adam::new(values.len(), 0.01));
        Self { shape, values, gradient, examples: 0, adam }
    }

    pub(super) fn quantize(&self) -> Vec<i16> {
        let mut head = vec![0; self.values.len()];
        for ((index, one), value) in quantization(self.shape).zip(&self.values) {
            head[index] = (value * one).round() as i16;
        }
        head
    }

    #[inline(always)]
    pub(super) fn forward(
        &self,
        Activations { inputs, hidden, slopes, .. }: &mut Activations,
    ) -> f32 {
        let [input_bias, weights, hidden_bias, from_inputs, from_positive, from_hidden] =
            self.shape.head_parts().map(|part| &self.values[part]);
        add_scaled(inputs, input_bias, 1.0);
        let rows = weights.chunks_exact(inputs.len()).zip(hidden_bias);
        for (unit, (weights, bias)) in hidden.iter_mut().zip(rows) {
            *unit = relu(bias + dot(inputs, weights));
        }
        let terms = inputs.iter().zip(from_inputs).zip(from_positive);
        for (slope, ((&input, always), &if_positive)) in slopes.iter_mut().zip(terms) {
            *slope = always + if input > 0.0 { if_positive } else { 0.0 };
        }
        dot(inputs, slopes) + dot(hidden, from_hidden)
    }

    /// Takes in the gradient of the loss at the output, and works out that at the inputs.
    #[inline(always)]
    pub(super) fn backward(&mut self, activations: &mut Activations, error: f32, rate: f32) {
        let Activations { inputs, hidden, slopes, input_gradient } = activations;
        let [input_bias, weights, hidden_bias, from_inputs, from_positive, from_hidden] =
            self.shape.head_parts();
        let (values, gradient) = (&self.values, &mut self.gradient);
        input_gradient.fill(0.0);
        add_scaled(input_gradient, slopes, error);
        for (unit, &active) in hidden.iter().enumerate() {
            let at_unit = error * values[from_hidden.start + unit] * f32::from(active > 0.0);
            let row = weights.start + unit * inputs.len();
            add_scaled(input_gradient, &values[row..], at_unit);
            add_scaled(&mut gradient[row..], inputs, at_unit);
            gradient[hidden_bias.start + unit] += at_unit;
        }
        add_scaled(&mut gradient[from_hidden], hidden, error);
        add_scaled(&mut gradient[from_inputs], inputs, error);
        for (gradient, &input) in gradient[from_positive].iter_mut().zip(&*inputs) {
            *gradient += error * relu(input);
        }
        add_scaled(&mut gradient[input_bias], input_gradient, 1.0);
        self.examples += 1;
        if self.examples == BATCH {
            for (value, step) in self.values.iter_mut().zip(self.adam.steps(gradient)) {
                *value -= rate * (step + WEIGHT_DECAY * *value);
            }
            gradient.fill(0.0);
            self.examples = 0;
        }
    }
}

/// For each of a head's values, its place among the integers and the integer that stands for 1.
fn quantization(shape: Shape) -> impl Iterator<Item = (usize, f32)> {
    let ([input_bias, weights, hidden_bias, ..], inputs) = (shape.head_parts(), 2 * shape.width);
    (0..shape.head_size()).map(move |mut index| {
        let is_bias = input_bias.contains(&index) || hidden_bias.contains(&index);
        if weights.contains(&index) {
            let offset = index - weights.start;
            index = weights.start + shape.hidden_weight_index(offset / inputs, offset % inputs);
        }
        (index, f32::from(1_u16 << if is_bias { VALUE_BITS } else { WEIGHT_BITS }))
    })
}

#[inline(always)]
fn relu(value: f32) -> f32 {
    if value > 0.0 { value } else { 0.0 }
}

/// It ends with the shorter of the two lists, which are whole vectors.
#[inline(always)]
pub(super) fn add_scaled(sums: &mut [f32], values: &[f32], factor: f32) {
    for (sums, &values) in
        sums.as_chunks_mut::<LANES>().0.iter_mut().zip(values.as_chunks::<LANES>().0)
    {
        let old = *sums;
        *sums = from_fn(|lane| old[lane] + factor * values[lane]);
    }
}

/// Sums in eight lanes, in an order that is the same with and without vector instructions.
#[inline(always)]
pub(super) fn dot(a: &[f32], b: &[f32]) -> f32 {
    let mut lanes = [0.0; 8];
    for (a, b) in cast_slice::<f32, [f32; 8]>(a).iter().zip(cast_slice::<f32, [f32; 8]>(b)) {
        for lane in 0..8 {
            lanes[lane] += a[lane] * b[lane];
        }
    }
    let pairs: [f32; 4] = from_fn(|lane| lanes[lane] + lanes[lane + 4]);
    (pairs[0] + pairs[2]) + (pairs[1] + pairs[3])
}
