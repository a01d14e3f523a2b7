//! The spellings that each type reads, refuses and prints.

use std::fmt::{Debug, Display};
use std::str::FromStr;

use proptest::prelude::*;

use super::*;

/// Each text is read and printed as its pair, and that reads back as the same value.
#[track_caller]
fn prints<T: FromStr<Err = String> + Display + PartialEq + Debug>(cases: &[(&str, &str)]) {
    for (text, printed) in cases {
        let value: T = text.parse().unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!(value.to_string(), *printed, "{text}");
        assert_eq!(printed.parse(), Ok(value), "{text}");
    }
}

/// Each text is refused with advice, and with its pair in the message.
#[track_caller]
fn refuses<T: FromStr<Err = String> + Debug>(cases: &[(&str, &str)]) {
    for (text, cause) in cases {
        let error = text.parse::<T>().expect_err(text);
        assert!(error.contains(cause) && error.contains("; "), "{text}: {error}");
    }
}

#[test]
fn times_are_read_as_slurm_and_people_write_them() {
    prints::<Duration>(&[
        ("2-00:00:00", "2 days"),
        ("1-12", "1 day 12 hours"),
        ("1-00:30", "1 day 30 minutes"),
        ("04:00:30", "4 hours 30 seconds"),
        ("48 hours", "48 hours"),
        ("48H", "48 hours"),
        ("48-hour", "48 hours"),
        ("30\u{a0}min.", "30 minutes"),
        ("1.5 hrs", "1 hour 30 minutes"),
        ("1d12h", "1 day 12 hours"),
        ("2 days, 3 hours and 1 minute", "2 days 3 hours 1 minute"),
        ("1,440 mins", "1440 minutes"),
        ("3 months", "3 months"),
        ("1 week 1 day", "8 days"),
    ]);
    refuses::<Duration>(&[
        ("48:00", "48 minutes to Slurm"),
        ("48", "no unit"),
        ("1,5 hours", "comma"),
        ("1-2 days", "not a length of time"),
        ("5 ms", "not a length of time"),
        ("1 hour 2 days", "not a length of time"),
        ("", "not a length of time"),
        ("-1:00:00", "not a length of time"),
        ("999999999999999999-00", "not a length of time"),
    ]);
    let time: Duration = "36 hours".parse().unwrap();
    assert_eq!((time.slurm().as_str(), time.minutes()), ("1-12:00:00", 2160));
}

#[test]
fn memory_is_binary_whatever_the_spelling() {
    prints::<Memory>(&[
        ("256G", "256 GiB"),
        ("256 gb", "256 GiB"),
        ("256 GByte", "256 GiB"),
        ("1.5 terabytes", "1.5 TiB"),
        ("191000M", "191,000 MiB"),
        ("1 024 MiB", "1024 MiB"),
        ("64 B", "64 B"),
        ("32 KB", "32 KiB"),
    ]);
    refuses::<Memory>(&[
        ("256000", "no unit"),
        ("1,5 TB", "comma"),
        ("0,500 TB", "comma"),
        ("1.024,5 GB", "separators"),
        ("256 GHz", "not a unit"),
        ("2 x 128 GB", "not a unit"),
        ("-4G", "number"),
        ("99 EB", "too large"),
    ]);
    assert_eq!("256 GB".parse::<Memory>().unwrap().mib(), 262_144);
    assert_eq!(Memory::from_mib(256_000).slurm(), "250G");
    assert_eq!(Memory::from_mib(191_000).rounded().to_string(), "186.52 GiB");
}

#[test]
fn storage_is_decimal_unless_it_says_otherwise() {
    prints::<Storage>(&[("20TB", "20 TB"), ("20 tib", "20 TiB"), ("223.60G", "223.60 GB")]);
    assert_eq!("2 TB".parse::<Storage>().unwrap().bytes(), 2_000_000_000_000);
    assert_eq!("2 TiB".parse::<Storage>().unwrap().bytes(), 2 << 40);
}

#[test]
fn speeds_clocks_and_amounts_have_their_own_units() {
    prints::<Bandwidth>(&[("200 Gbps", "200 Gb/s"), ("100Gbit/s", "100 Gb/s"), ("25G", "25 Gb/s")]);
    refuses::<Bandwidth>(&[("25 GB/s", "not a unit")]);
    prints::<Frequency>(&[("2.60GHz", "2.60 GHz"), ("800 mhz", "800 MHz")]);
    prints::<Power>(&[("95 Watts", "95 W"), ("1.2kW", "1.2 kW")]);
    prints::<Amount>(&[("4", "4"), ("2K", "2048"), ("800 GB", "800G"), ("1024G", "1T")]);
}

#[test]
fn flops_are_read_in_their_usual_spellings_and_agree_when_rounded() {
    prints::<Flops>(&[
        ("1.88 PFLOPS", "1.88 PFLOPS"),
        ("1082 TFlop/s", "1082 TFLOPS"),
        ("2 petaflops", "2 PFLOPS"),
        ("1.072 PetaFLOP/s", "1.072 PFLOPS"),
        ("3 peta-flops", "3 PFLOPS"),
        ("9.7 TF", "9.7 TFLOPS"),
    ]);
    refuses::<Flops>(&[("1,88 PFLOPS", "comma"), ("2 PB", "not a unit"), ("1082", "no unit")]);
    let flops = |text: &str| text.parse::<Flops>().unwrap();
    let agrees = |text: &str| flops(text).agrees_with(flops("1876 TFLOPS"));
    assert_eq!(["1.88 PFLOPS", "1.8 PFLOPS", "2 PFLOPS"].map(agrees), [true; 3]);
    assert_eq!(["1.86 PFLOPS", "1877 TFLOPS", "3 PFLOPS"].map(agrees), [false; 3]);
}

#[test]
fn a_limit_need_not_be_a_number() {
    prints::<Limit<u64>>(&[
        ("1,024", "1024"),
        ("UNLIMITED", "unlimited"),
        ("TBA", "to be announced"),
        ("approx. 60", "about 60"),
        ("~60", "about 60"),
        ("By reservation", "by reservation"),
    ]);
    // `none` could mean no limit, or none allowed.
    refuses::<Limit<u64>>(&[("none", "not a limit"), ("1.5", "whole number"), ("-1", "number")]);
}

#[test]
fn a_ratio_agrees_if_rounding_or_truncating_gives_it() {
    let agrees = |text: &str, left, right| text.parse::<Ratio>().unwrap().agrees_with(left, right);
    assert!(agrees("0.8:1", 18, 22) && agrees("1.05:1", 38, 36) && agrees("1.06", 38, 36));
    assert!(agrees("1:1.2", 18, 22) && agrees("3:2", 24, 16) && agrees("1:1", 5, 5));
    assert!(!agrees("0.80:1", 18, 22) && !agrees("1.04:1", 38, 36) && !agrees("1:2", 2, 1));
    refuses::<Ratio>(&[("1:0", "not a ratio"), ("1,1:1", "comma")]);
}

#[test]
fn dates_keep_their_precision() {
    prints::<Date>(&[
        ("2023", "2023"),
        ("March, 2023", "March 2023"),
        ("2023-03", "March 2023"),
        ("q3 2024", "Q3 2024"),
        ("2024-02-29", "29 February 2024"),
        ("Aug. 1st, 2023", "1 August 2023"),
        ("3.4.2023", "3 April 2023"),
        ("4/13/2023", "13 April 2023"),
    ]);
    refuses::<Date>(&[
        ("03/04/2023", "day or the month"),
        ("2023-02-29", "not a date"),
        ("Q0 2023", "not a date"),
        ("2023-13", "not a date"),
        ("soon", "not a date"),
    ]);
}

/// What is read prints as text that reads back as the same value.
fn reads_back<T: FromStr + Display + PartialEq>(text: &str) -> bool {
    text.parse::<T>().ok().is_none_or(|value| value.to_string().parse().ok() == Some(value))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, ..crate::seeded::config() })]

    #[test]
    fn any_text_is_refused_or_reads_back(
        text in "(~|Q|May )?([0-9]{1,4}|[0-9]{18,21})([-:., /][0-9]{1,4}){0,3}[ \u{a0}]?\
                 (|h|days|weeks|mo|s|G|KiB|EB|Gbps|MHz|W|é|\\PC)",
    ) {
        prop_assert!(reads_back::<Limit<Duration>>(&text) && reads_back::<Limit<u64>>(&text));
        prop_assert!(reads_back::<Memory>(&text) && reads_back::<Storage>(&text));
        prop_assert!(reads_back::<Bandwidth>(&text) && reads_back::<Amount>(&text));
        prop_assert!(reads_back::<Date>(&text) && reads_back::<Ratio>(&text));
    }

    #[test]
    fn slurms_spelling_reads_back(seconds in 0..100_000_000u64, mib in 1..1u64 << 30) {
        let (time, memory) = (Duration::from_seconds(seconds), Memory::from_mib(mib));
        prop_assert_eq!(time.slurm().parse(), Ok(time));
        prop_assert_eq!(memory.slurm().parse(), Ok(memory));
    }
}
