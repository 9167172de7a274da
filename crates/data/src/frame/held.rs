//! The values of a computed column, in as little memory as their kind allows.

use super::Datum;

pub enum Held {
    /// NaN is a blank.
    Numbers(Vec<f64>),
    Booleans(Vec<Option<bool>>),
    Any(Vec<Datum>),
}

impl Held {
    #[inline]
    pub fn get(&self, row: usize) -> Datum {
        match self {
            Held::Numbers(all) if all[row].is_nan() => Datum::Blank,
            Held::Numbers(all) => Datum::Number(all[row]),
            Held::Booleans(all) => all[row].map_or(Datum::Blank, Datum::Boolean),
            Held::Any(all) => all[row].clone(),
        }
    }
}

impl FromIterator<Datum> for Held {
    fn from_iter<I: IntoIterator<Item = Datum>>(data: I) -> Held {
        let data = data.into_iter();
        let mut held = Held::Booleans(Vec::with_capacity(data.size_hint().0));
        let room = data.size_hint().0;
        for (count, datum) in data.enumerate() {
            match (&mut held, datum) {
                (Held::Numbers(all), Datum::Number(number)) => all.push(number),
                (Held::Numbers(all), Datum::Blank) => all.push(f64::NAN),
                (Held::Booleans(all), Datum::Boolean(boolean)) => all.push(Some(boolean)),
                (Held::Booleans(all), Datum::Blank) => all.push(None),
                (Held::Booleans(all), Datum::Number(number)) if all.iter().all(Option::is_none) => {
                    let mut numbers = Vec::with_capacity(room);
                    numbers.resize(count, f64::NAN);
                    numbers.push(number);
                    held = Held::Numbers(numbers);
                }
                (Held::Any(all), datum) => all.push(datum),
                (_, datum) => held = Held::Any((0..count).map(|row| held.get(row)).chain([datum]).collect()),
            }
        }
        held
    }
}

#[cfg(test)]
mod tests {
    use super::Datum::{Blank, Boolean, Number, Text};
    use super::*;

    #[test]
    fn any_mix_of_kinds_comes_back_as_it_was() {
        let kinds = [Blank, Boolean(false), Number(1.5), Text("a".into())];
        for mix in 0..64 {
            let data = [mix % 4, mix / 4 % 4, mix / 16].map(|at| kinds[at].clone());
            let held: Held = data.iter().cloned().collect();
            assert_eq!([0, 1, 2].map(|row| held.get(row)), data);
        }
    }
}
