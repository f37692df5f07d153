//! A head of the network in floating point: its forward pass, its backward pass and its updates.

use std::array::from_fn;

use bytemuck::cast_slice;
use rand::RngExt;

use crate::eval::{Adam, LANES, Shape, VALUE_BITS, WEIGHT_BITS};
use crate::game::random::Random;

/// How much of itself a weight loses in a step of size 1.
const WEIGHT_DECAY: f32 = 0.05;

#[derive(Clone)]
pub(super) struct FloatHead {
    shape: Shape,
    /// In the order of `Shape::head_parts`, with each hidden unit's weights in a row.
    values: Vec<f32>,
    /// For each of them, the integer that stands for 1.
    ones: Vec<f32>,
    /// The values as a file will hold them. Both passes use these.
    rounded: Vec<f32>,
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
        let values = (0..shape.head_size()).map(|_| random.random_range(-range..range)).collect();
        let (ones, adam) = (ones(shape).collect(), Adam::new(shape.head_size(), 0.01));
        let mut head = Self { shape, values, ones, rounded: Vec::new(), adam };
        head.round();
        head
    }

    /// Takes over a stored head that is no larger. The new inputs and units change no output at first.
    pub(super) fn start_from(&mut self, old: Shape, head: &[i16]) {
        let values: Vec<_> =
            places(old).zip(ones(old)).map(|(place, one)| f32::from(head[place]) / one).collect();
        let (sources, targets) = (old.head_parts(), self.shape.head_parts());
        for (part, (source, target)) in sources.into_iter().zip(targets).enumerate() {
            let (is_of_units, is_bias) = (matches!(part, 2 | 5), part == 0);
            if is_of_units || is_bias {
                self.values[target.clone()].fill(0.0);
            }
            let [from, to] =
                if is_of_units { [old.hidden; 2] } else { [old.width, self.shape.width] };
            for (new, old) in self.values[target].chunks_mut(to).zip(values[source].chunks(from)) {
                new[..from].copy_from_slice(old);
            }
        }
        self.round();
    }

    pub(super) fn quantize(&self) -> Vec<i16> {
        let mut head = vec![0; self.values.len()];
        for ((place, one), value) in places(self.shape).zip(&self.ones).zip(&self.rounded) {
            head[place] = (value * one) as i16;
        }
        head
    }

    #[inline(always)]
    fn round(&mut self) {
        let rounded = |(value, one): (&f32, &f32)| (value * one).round_ties_even() / one;
        self.rounded.clear();
        self.rounded.extend(self.values.iter().zip(&self.ones).map(rounded));
    }

    #[inline(always)]
    pub(super) fn forward(
        &self,
        Activations { inputs, hidden, slopes, .. }: &mut Activations,
    ) -> f32 {
        let [input_bias, weights, hidden_bias, from_inputs, from_positive, from_hidden] =
            self.shape.head_parts().map(|part| &self.rounded[part]);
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

    /// Takes in the gradient of the loss at the output. It works out that at the inputs, and adds that
    /// of the head's values to `gradient`.
    #[inline(always)]
    pub(super) fn backward(&self, activations: &mut Activations, error: f32, gradient: &mut [f32]) {
        let Activations { inputs, hidden, slopes, input_gradient } = activations;
        let [input_bias, weights, hidden_bias, from_inputs, from_positive, from_hidden] =
            self.shape.head_parts();
        input_gradient.fill(0.0);
        add_scaled(input_gradient, slopes, error);
        for (unit, &active) in hidden.iter().enumerate() {
            let at_unit = error * self.rounded[from_hidden.start + unit] * f32::from(active > 0.0);
            let row = weights.start + unit * inputs.len();
            add_scaled(input_gradient, &self.rounded[row..], at_unit);
            add_scaled(&mut gradient[row..], inputs, at_unit);
            gradient[hidden_bias.start + unit] += at_unit;
        }
        add_scaled(&mut gradient[from_hidden], hidden, error);
        add_scaled(&mut gradient[from_inputs], inputs, error);
        for (gradient, &input) in gradient[from_positive].iter_mut().zip(&*inputs) {
            *gradient += error * relu(input);
        }
        add_scaled(&mut gradient[input_bias], input_gradient, 1.0);
    }

    #[inline(always)]
    pub(super) fn update(&mut self, gradient: &[f32], rate: f32) {
        for (value, step) in self.values.iter_mut().zip(self.adam.steps(gradient)) {
            *value -= rate * (step + WEIGHT_DECAY * *value);
        }
        self.round();
    }
}

/// For each of a head's values, its place among the integers.
fn places(shape: Shape) -> impl Iterator<Item = usize> {
    let ([_, weights, ..], inputs) = (shape.head_parts(), 2 * shape.width);
    (0..shape.head_size()).map(move |index| {
        if !weights.contains(&index) {
            return index;
        }
        let offset = index - weights.start;
        weights.start + shape.hidden_weight_index(offset / inputs, offset % inputs)
    })
}

/// For each of a head's values, the integer that stands for 1.
fn ones(shape: Shape) -> impl Iterator<Item = f32> {
    let [value, weight] = [VALUE_BITS, WEIGHT_BITS].map(|bits| f32::from(1_u16 << bits));
    let ones = [value, weight, value, weight, weight, weight];
    shape.head_parts().into_iter().zip(ones).flat_map(|(part, one)| part.map(move |_| one))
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
