//! How well an argument fits a parameter, when their types may be known only in part.

use crate::evidence::Confidence;

/// The language's ranks of conversion, the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Exact,
    /// `char` to `int`, or `float` to `double`.
    Promotion,
    Conversion,
    /// Through a constructor or a conversion operator.
    UserDefined,
    Ellipsis,
    Impossible,
}

/// The ranks that a conversion may have. It is known if the best is the worst.
#[derive(Clone, Copy, PartialEq)]
pub struct Fit {
    pub best: Rank,
    pub worst: Rank,
    /// `None` if nothing points to one.
    likely: Option<Rank>,
    /// Orders conversions of one rank: to a nearer base, and without adding `const`, is better.
    distance: usize,
    /// Orders two references: an rvalue prefers `&&`, and anything prefers no added `const`.
    binding: Option<u8>,
}

/// How one function's fit compares with another's, for the same argument.
#[derive(Clone, Copy, PartialEq)]
pub enum Comparison {
    Better,
    Same,
    /// Better or the same.
    NoWorse,
    /// It may be worse.
    Unclear,
}

impl Default for Fit {
    fn default() -> Fit {
        Fit::UNKNOWN
    }
}

impl Fit {
    pub const UNKNOWN: Fit = Fit {
        best: Rank::Exact,
        worst: Rank::Impossible,
        likely: None,
        distance: 0,
        binding: None,
    };
    pub const IMPOSSIBLE: Fit = Fit::of(Rank::Impossible);

    pub const fn of(rank: Rank) -> Fit {
        Fit {
            best: rank,
            worst: rank,
            likely: Some(rank),
            distance: 0,
            binding: None,
        }
    }

    pub fn between(best: Rank, likely: Rank, worst: Rank) -> Fit {
        Fit {
            best,
            worst,
            likely: Some(likely),
            ..Fit::UNKNOWN
        }
    }

    /// A conversion of this rank that probably exists.
    pub fn probably(rank: Rank) -> Fit {
        Fit::between(rank, rank, Rank::Impossible)
    }

    /// A conversion of this rank that nothing in sight offers, though something unseen may.
    pub fn improbably(rank: Rank) -> Fit {
        Fit::between(rank, Rank::Impossible, Rank::Impossible)
    }

    #[must_use]
    pub fn at_distance(self, distance: usize) -> Fit {
        Fit { distance, ..self }
    }

    #[must_use]
    pub fn further(self, by: usize) -> Fit {
        self.at_distance(self.distance + by)
    }

    #[must_use]
    pub fn binding(self, binding: u8) -> Fit {
        Fit {
            binding: Some(binding),
            ..self
        }
    }

    /// A type that is doubted tells what is likely, and rules nothing out.
    #[must_use]
    pub fn resting_on(self, confidence: Confidence) -> Fit {
        if confidence.is_proved() {
            self
        } else {
            Fit {
                best: Rank::Exact,
                worst: Rank::Impossible,
                ..self
            }
        }
    }

    /// The better of two ways to convert.
    #[must_use]
    pub fn or(self, other: Fit) -> Fit {
        let likelier = if other.cost() < self.cost() {
            other
        } else {
            self
        };
        Fit {
            best: self.best.min(other.best),
            worst: self.worst.min(other.worst),
            ..likelier
        }
    }

    /// The fit of two conversions that are both needed.
    #[must_use]
    pub fn and(self, other: Fit) -> Fit {
        let worse = if other.cost() > self.cost() {
            other
        } else {
            self
        };
        Fit {
            best: self.best.max(other.best),
            worst: self.worst.max(other.worst),
            ..worse
        }
    }

    /// The fit of a constructor or a conversion operator that this is a step of.
    #[must_use]
    pub fn user_defined(self) -> Fit {
        let raised = |rank: Rank| {
            if rank == Rank::Impossible {
                rank
            } else {
                Rank::UserDefined
            }
        };
        let likely = Some(self.likely.map_or(Rank::UserDefined, raised));
        Fit {
            best: raised(self.best),
            worst: raised(self.worst),
            likely,
            ..Fit::UNKNOWN
        }
    }

    /// `{1}` goes to an `initializer_list<long>` rather than to an `int`, whatever their ranks. So
    /// this fit keeps its order among its like, and surely beats nothing.
    #[must_use]
    pub fn behind_lists(self) -> Fit {
        Fit {
            worst: self.worst.max(Rank::Ellipsis),
            likely: self.likely.map(|likely| likely.max(Rank::Conversion)),
            distance: 1 + self.likely.map_or(0, |likely| likely as usize),
            ..self
        }
    }

    pub fn is_possible(self) -> bool {
        self.best < Rank::Impossible
    }

    /// Whether something speaks for it, or at least nothing against it.
    pub fn is_plausible(self) -> bool {
        self.is_possible() && self.likely != Some(Rank::Impossible)
    }

    /// Whether it surely exists, and runs no code.
    pub fn is_standard(self) -> bool {
        self.worst < Rank::UserDefined
    }

    pub fn is_sure(self) -> bool {
        self.worst < Rank::Impossible
    }

    /// Orders candidates that cannot be ruled out. The least is the likeliest.
    pub fn cost(self) -> usize {
        const STEP: usize = 16;
        let rank = match self.likely {
            Some(Rank::Exact) => 0,
            Some(Rank::Promotion) => 4,
            None => 7,
            Some(Rank::Conversion) => 8,
            Some(Rank::UserDefined) => 16,
            Some(Rank::Ellipsis) => 24,
            Some(Rank::Impossible) => 100,
        };
        STEP * rank + self.distance.min(STEP - 1)
    }

    pub fn compare(self, other: Fit) -> Comparison {
        let are_known = self.best == self.worst && other.best == other.worst;

        if self.worst < other.best {
            Comparison::Better
        } else if self.worst > other.best {
            Comparison::Unclear
        } else if are_known {
            self.compare_within_rank(other)
        } else if self.worst == Rank::Exact && self.distance > 0
            || self.binding.is_some_and(|binding| binding > 0)
        {
            Comparison::Unclear
        } else {
            Comparison::NoWorse
        }
    }

    /// For two fits that have one rank, as those of `T &` and `const T &` do whatever the argument.
    pub fn compare_within_rank(self, other: Fit) -> Comparison {
        let bindings = self
            .binding
            .zip(other.binding)
            .filter(|_| self.best != Rank::UserDefined);
        let order = self
            .distance
            .cmp(&other.distance)
            .then(bindings.map_or(std::cmp::Ordering::Equal, |(own, other)| own.cmp(&other)));

        match order {
            std::cmp::Ordering::Less => Comparison::Better,
            std::cmp::Ordering::Equal => Comparison::Same,
            std::cmp::Ordering::Greater => Comparison::Unclear,
        }
    }

    pub fn binding_cost(self) -> u8 {
        self.binding.unwrap_or(0)
    }
}
