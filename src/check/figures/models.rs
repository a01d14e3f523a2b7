//! The model numbers in the name of a processor or a GPU.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Device {
    Processor,
    Gpu,
}

/// Starts of words that look like a GPU's model, but tell of its memory, bus or generation.
const NO_MODELS: [&str; 13] =
    ["hbm", "sxm", "smx", "gen", "pcie", "gddr", "ddr", "lpddr", "x", "nvl", "sm", "cc", "zen"];

/// The model numbers in a name: `7713` and `7h12` of processors, `a100` and `t4` of GPUs. A suffix
/// is dropped, since pages often leave it out, as in L40 for L40S.
pub fn numbers(text: &str, device: Device) -> Vec<String> {
    let words = text.split(|c: char| !c.is_alphanumeric()).map(str::to_lowercase);
    words.filter_map(|word| number(&word, device).map(str::to_owned)).collect()
}

/// Whether a model number has the form of a data-centre GPU's, so that it needs no word beside it.
pub fn is_usual_gpu(number: &str) -> bool {
    let letters = base::text::leading(number, char::is_alphabetic);
    let digits = &number[letters.len()..];
    match letters {
        "a" | "h" | "b" | "v" | "p" | "k" | "gh" | "gb" | "mi" => {
            digits.len() > 1 && digits.ends_with('0')
        }
        "l" | "t" => digits == "4" || digits == "40",
        _ => false,
    }
}

fn number(word: &str, device: Device) -> Option<&str> {
    let stem = word.trim_end_matches(char::is_alphabetic);
    match device {
        Device::Gpu => {
            let is_other = NO_MODELS.iter().any(|start| word.starts_with(start));
            (stem.starts_with(char::is_alphabetic) && !is_other).then_some(stem)
        }
        Device::Processor => {
            // `2680v4` is the fourth version of 2680.
            let stem = word.get(..4)?;
            let digits = stem.bytes().filter(u8::is_ascii_digit).count();
            let is_model = stem.starts_with(|c: char| c.is_ascii_digit())
                && stem.ends_with(|c: char| c.is_ascii_digit())
                && digits >= 3
                // `2x28` is a number of cores.
                && !stem.contains('x')
                && !word[4..].starts_with(|c: char| c.is_ascii_digit())
                && !word.ends_with("hz")
                && !word.ends_with('b');
            is_model.then_some(stem)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn model_numbers_are_told_from_sizes_buses_and_versions() {
        assert_eq!(numbers("NVIDIA L40S, A100-SXM4 80GB HBM2e", Device::Gpu), ["l40", "a100"]);
        assert_eq!(
            numbers("EPYC 7H12, Xeon E5-2680v4 2x28 at 2400MHz with 1024GB", Device::Processor),
            ["7h12", "2680"]
        );
    }
}
