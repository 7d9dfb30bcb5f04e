//! What an oracle's parts allow, and what the end of a part's run means. Nothing here starts a
//! program or reads a file.

use crate::model::Role;
use crate::process::{Ending, Limit};
use crate::workspace::Owner;

/// "Too big" from a reference, and "not offered" from any call of one program.
pub(super) const DECLINED: Ending = Ending::Exit(64);

/// "Illegal" from a reference.
const REFUSED: Ending = Ending::Exit(65);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Allows {
    /// There are no inputs to try.
    Nothing,
    /// Inputs can be run, and judged on limits or by a helper that needs no answer.
    Running,
    Comparing,
}

pub(super) fn allows(roles: &[Role]) -> Allows {
    let makers = [Role::FixedInput, Role::Generator, Role::WorstCase];
    match makers.iter().any(|maker| roles.contains(maker)) {
        false => Allows::Nothing,
        true if roles.contains(&Role::Reference) => Allows::Comparing,
        true => Allows::Running,
    }
}

/// How far a part is trusted, whoever wrote it. Of two parts, the greater value holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Trust {
    /// It was written for this very oracle. A fault stops the run, since it may hide a wrong answer.
    Full,
    /// An archive's part or a spec, which knows nothing of the other parts. The input is passed over.
    Partial,
}

impl From<Owner> for Trust {
    fn from(owner: Owner) -> Self {
        match owner {
            Owner::Workspace => Self::Full,
            Owner::Archive => Self::Partial,
        }
    }
}

/// How a part's run went.
#[derive(Debug, PartialEq)]
pub(super) enum Outcome {
    Done,
    Declined,
    Refused,
    Illegal(Trust),
    Broke(Trust),
}

/// What is known of an input, as far as it bears on a part that fails on it.
#[derive(Clone, Copy)]
pub(super) struct InputFacts {
    /// Those of the part that made it.
    pub(super) role: Role,
    pub(super) trust: Trust,
    /// It was made with no regard for what the reference can do: by a spec, or as a stored case.
    pub(super) ignores_reference: bool,
    pub(super) is_large: bool,
    /// It is from a spec with a `todo`, so it may be illegal.
    pub(super) has_open_rules: bool,
}

pub(super) fn outcome(ending: Ending, (role, trust): (Role, Trust), input: InputFacts) -> Outcome {
    let either = trust.max(input.trust);
    let may_be_huge = matches!(input.role, Role::WorstCase | Role::GivenInput);
    match (role, ending) {
        (_, Ending::Exit(0)) => Outcome::Done,
        (_, Ending::KILLED | Ending::Over(Limit::Load)) => Outcome::Broke(Trust::Full),
        (Role::Reference | Role::Validator, DECLINED) => Outcome::Declined,
        (Role::Reference | Role::Validator, Ending::Over(_)) if may_be_huge => Outcome::Declined,
        (Role::Reference, Ending::Over(_)) if input.ignores_reference => Outcome::Declined,
        (Role::Reference, Ending::Over(_)) => Outcome::Broke(either),
        (Role::Reference, _) if ending == REFUSED || input.has_open_rules => Outcome::Refused,
        // There a brute force may well overflow, or ask for more memory than there is.
        (Role::Reference, _) if input.ignores_reference && (input.is_large || may_be_huge) => {
            Outcome::Declined
        }
        (Role::Validator, Ending::Exit(1 | 3) | Ending::PYTHON_RAISED) => Outcome::Illegal(either),
        _ => Outcome::Broke(trust),
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::Outcome::*;
    use super::Role::*;
    use super::Trust::*;
    use super::*;
    use crate::process::Ending::{Exit, Over};

    const HANG: Ending = Over(Limit::Wall);

    #[rstest]
    #[case(&[], Allows::Nothing)]
    #[case(&[Reference, Validator], Allows::Nothing)]
    #[case(&[Generator], Allows::Running)]
    #[case(&[FixedInput, Validator], Allows::Running)]
    #[case(&[WorstCase], Allows::Running)]
    #[case(&[Generator, Reference], Allows::Comparing)]
    #[case(&[FixedInput, Reference], Allows::Comparing)]
    #[case(&[WorstCase, Reference], Allows::Comparing)]
    fn any_part_may_be_missing(#[case] roles: &[Role], #[case] expected: Allows) {
        assert_eq!(allows(roles), expected);
    }

    #[rstest]
    #[case(Exit(0), (Reference, Full), (Generator, Full), Done)]
    #[case(Exit(64), (Reference, Full), (Generator, Full), Declined)]
    #[case(Exit(64), (Validator, Full), (Generator, Full), Declined)]
    #[case(Exit(64), (Generator, Full), (Generator, Full), Broke(Full))]
    #[case(Exit(5), (Generator, Partial), (Generator, Partial), Broke(Partial))]
    #[case(HANG, (WorstCase, Partial), (WorstCase, Partial), Broke(Partial))]
    #[case(Exit(5), (Reference, Full), (Generator, Partial), Broke(Full))]
    #[case(Exit(5), (Reference, Partial), (Generator, Full), Broke(Partial))]
    #[case(Ending::KILLED, (Reference, Partial), (Generator, Partial), Broke(Full))]
    #[case(HANG, (Reference, Full), (Generator, Full), Broke(Full))]
    #[case(HANG, (Reference, Full), (FixedInput, Partial), Broke(Partial))]
    #[case(HANG, (Reference, Full), (WorstCase, Full), Declined)]
    #[case(HANG, (Validator, Partial), (WorstCase, Partial), Declined)]
    #[case(HANG, (Validator, Partial), (GivenInput, Full), Declined)]
    #[case(HANG, (Validator, Partial), (Generator, Partial), Broke(Partial))]
    #[case(Exit(3), (Validator, Full), (Generator, Full), Illegal(Full))]
    #[case(Exit(1), (Validator, Full), (Generator, Partial), Illegal(Partial))]
    #[case(Exit(3), (Validator, Partial), (Generator, Full), Illegal(Partial))]
    #[case(Ending::PYTHON_RAISED, (Validator, Full), (Generator, Partial), Illegal(Partial))]
    #[case(Exit(9), (Validator, Full), (Generator, Partial), Broke(Full))]
    fn a_fault_is_passed_over_only_where_a_part_of_partial_trust_may_be_its_cause(
        #[case] ending: Ending,
        #[case] part: (Role, Trust),
        #[case] input: (Role, Trust),
        #[case] expected: Outcome,
    ) {
        let input = InputFacts {
            role: input.0,
            trust: input.1,
            ignores_reference: false,
            is_large: true,
            has_open_rules: false,
        };
        assert_eq!(outcome(ending, part, input), expected);
    }

    #[rstest]
    #[case(HANG, Reference, false, Declined)]
    #[case(Exit(101), Reference, false, Broke(Full))]
    #[case(Exit(101), Reference, true, Declined)]
    #[case(Exit(65), Reference, true, Refused)]
    #[case(Exit(1), Validator, false, Illegal(Partial))]
    #[case(Exit(9), Validator, true, Broke(Full))]
    fn a_brute_force_may_give_up_on_a_specs_input(
        #[case] ending: Ending,
        #[case] role: Role,
        #[case] is_large: bool,
        #[case] expected: Outcome,
    ) {
        let input = InputFacts {
            role: Generator,
            trust: Partial,
            ignores_reference: true,
            is_large,
            has_open_rules: false,
        };
        assert_eq!(outcome(ending, (role, Full), input), expected);
    }
}
