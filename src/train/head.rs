//! The head of the network in floating point: its output, its gradient, and its optimiser.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use rand::RngExt;

use crate::eval::{self as weights, HIDDEN, INPUTS, VALUE_BITS, WEIGHT_BITS};
use crate::game::random::Random;

/// The examples whose gradients make one step.
const BATCH: u32 = 128;
/// How much of itself a weight loses in a step of size 1.
const DECAY: f32 = 0.05;

pub(super) type Inputs = [f32; INPUTS];

/// The fields are those of [`weights::Head`].
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
struct Parameters {
    input_bias: Inputs,
    hidden: [Inputs; HIDDEN],
    hidden_bias: [f32; HIDDEN],
    from_inputs: Inputs,
    from_positive_inputs: Inputs,
    from_hidden: [f32; HIDDEN],
}

impl Parameters {
    #[inline(always)]
    fn all(&mut self) -> &mut [f32] {
        cast_slice_mut(std::slice::from_mut(self))
    }
}

#[derive(Clone)]
pub(super) struct Head {
    values: Parameters,
    /// Summed over the examples since the last step.
    gradient: Parameters,
    examples: u32,
    /// Adam's running means of the gradient and of its square.
    momentum: Parameters,
    energy: Parameters,
}

/// What an example left in the units.
pub(super) struct Activity {
    inputs: Inputs,
    hidden: [f32; HIDDEN],
    pub(super) output: f32,
}

impl Head {
    pub(super) fn random(random: &mut Random) -> Self {
        let mut values = Parameters::zeroed();
        values.all().fill_with(|| random.random_range(-0.35..0.35));
        Self::at(&values)
    }

    /// Undoes `quantized`, but for its rounding.
    pub(super) fn restored(head: &weights::Head) -> Self {
        let [value, weight] = [VALUE_BITS, WEIGHT_BITS]
            .map(|bits| move |number: i16| f32::from(number) / f32::from(1_u16 << bits));
        Self::at(&Parameters {
            input_bias: head.input_bias.map(value),
            hidden: from_fn(|unit| from_fn(|i| weight(head.hidden[i / 2][unit][i % 2]))),
            hidden_bias: head.hidden_bias.map(value),
            from_inputs: head.from_inputs.map(weight),
            from_positive_inputs: head.from_positive_inputs.map(weight),
            from_hidden: head.from_hidden.map(weight),
        })
    }

    fn at(&values: &Parameters) -> Self {
        let zero = Parameters::zeroed();
        Self { values, gradient: zero, examples: 0, momentum: zero, energy: zero }
    }

    #[inline(always)]
    pub(super) fn forward(&self, mut inputs: Inputs) -> Activity {
        let values = &self.values;
        add_scaled(&mut inputs, &values.input_bias, 1.0);
        let mut hidden = values.hidden_bias;
        for (unit, weights) in hidden.iter_mut().zip(&values.hidden) {
            *unit = positive(*unit + dot(&inputs, weights));
        }
        let output = dot(&inputs, &self.slopes(&inputs)) + dot(&hidden, &values.from_hidden);
        Activity { inputs, hidden, output }
    }

    /// Takes in the gradient of the loss at the output, and returns that at the inputs.
    #[inline(always)]
    pub(super) fn backward(&mut self, activity: &Activity, error: f32, rate: f32) -> Inputs {
        let Activity { inputs, hidden, .. } = activity;
        let mut at_inputs = [0.0; INPUTS];
        add_scaled(&mut at_inputs, &self.slopes(inputs), error);
        let (values, gradient) = (&self.values, &mut self.gradient);
        for (unit, &active) in hidden.iter().enumerate() {
            let at_unit = error * values.from_hidden[unit] * f32::from(active > 0.0);
            add_scaled(&mut at_inputs, &values.hidden[unit], at_unit);
            add_scaled(&mut gradient.hidden[unit], inputs, at_unit);
            gradient.hidden_bias[unit] += at_unit;
        }
        add_scaled(&mut gradient.from_hidden, hidden, error);
        add_scaled(&mut gradient.from_inputs, inputs, error);
        for (gradient, &input) in gradient.from_positive_inputs.iter_mut().zip(inputs) {
            *gradient += error * positive(input);
        }
        add_scaled(&mut gradient.input_bias, &at_inputs, 1.0);
        self.examples += 1;
        if self.examples == BATCH {
            self.step(rate);
        }
        at_inputs
    }

    pub(super) fn quantized(&self) -> weights::Head {
        let [value, weight] = [VALUE_BITS, WEIGHT_BITS]
            .map(|bits| move |number: f32| (number * f32::from(1_u16 << bits)).round() as i16);
        let values = &self.values;
        weights::Head {
            input_bias: values.input_bias.map(value),
            hidden: from_fn(|pair| {
                values.hidden.map(|unit| from_fn(|i| weight(unit[2 * pair + i])))
            }),
            hidden_bias: values.hidden_bias.map(value),
            from_inputs: values.from_inputs.map(weight),
            from_positive_inputs: values.from_positive_inputs.map(weight),
            from_hidden: values.from_hidden.map(weight),
        }
    }

    /// How much each input counts, leaving the hidden units aside.
    #[inline(always)]
    fn slopes(&self, inputs: &Inputs) -> Inputs {
        let mut slopes = self.values.from_inputs;
        for ((slope, &input), &more) in
            slopes.iter_mut().zip(inputs).zip(&self.values.from_positive_inputs)
        {
            *slope += if input > 0.0 { more } else { 0.0 };
        }
        slopes
    }

    #[inline(always)]
    fn step(&mut self, rate: f32) {
        let means = self.momentum.all().iter_mut().zip(self.energy.all());
        for ((value, gradient), (momentum, energy)) in
            self.values.all().iter_mut().zip(self.gradient.all()).zip(means)
        {
            // The tiny terms keep the means of a dead unit from turning denormal, which is slow.
            *momentum += 0.1 * (*gradient - *momentum) + 1e-12;
            *energy += 0.01 * (*gradient * *gradient - *energy) + 1e-9;
            *value -= rate * (*momentum / (energy.sqrt() + 1e-3) + DECAY * *value);
            *gradient = 0.0;
        }
        self.examples = 0;
    }
}

#[inline(always)]
fn positive(value: f32) -> f32 {
    if value > 0.0 { value } else { 0.0 }
}

#[inline(always)]
pub(super) fn add_scaled<const N: usize>(sums: &mut [f32; N], values: &[f32; N], factor: f32) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += factor * value;
    }
}

/// Sums in eight lanes, in an order that is the same with and without vector instructions.
#[inline(always)]
pub(super) fn dot<const N: usize>(a: &[f32; N], b: &[f32; N]) -> f32 {
    let mut lanes = [0.0; 8];
    for (a, b) in cast_slice::<f32, [f32; 8]>(a).iter().zip(cast_slice::<f32, [f32; 8]>(b)) {
        for lane in 0..8 {
            lanes[lane] += a[lane] * b[lane];
        }
    }
    let pairs: [f32; 4] = from_fn(|lane| lanes[lane] + lanes[lane + 4]);
    (pairs[0] + pairs[2]) + (pairs[1] + pairs[3])
}
