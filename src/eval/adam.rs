//! The Adam optimiser, without bias correction.

/// The running means of a gradient and of its square.
#[derive(Clone)]
pub(crate) struct Adam {
    means: Vec<f32>,
    squares: Vec<f32>,
    beta2_rest: f32,
}

impl Adam {
    /// Each step moves the mean of the squares by the part `beta2_rest`, which is 1 - β2.
    pub(crate) fn new(parameters: usize, beta2_rest: f32) -> Self {
        Self { means: vec![0.0; parameters], squares: vec![0.0; parameters], beta2_rest }
    }

    /// Takes in a gradient, and yields what to subtract from each parameter at a learning rate of 1.
    #[inline(always)]
    pub(crate) fn steps(&mut self, gradient: &[f32]) -> impl Iterator<Item = f32> {
        let (moments, rest) = (self.means.iter_mut().zip(&mut self.squares), self.beta2_rest);
        moments.zip(gradient).map(move |((mean, square), gradient)| {
            // The tiny terms keep the means of a dead unit from turning denormal, which is slow.
            *mean += 0.1 * (gradient - *mean) + 1e-12;
            *square += rest * (gradient * gradient - *square) + 1e-9;
            *mean / (square.sqrt() + 1e-3)
        })
    }
}
