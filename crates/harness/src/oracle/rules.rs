//! What an oracle's parts allow, and what the end of a part's run means. Nothing here starts a
//! program or reads a file.

use crate::model::Role;
use crate::process::{Ending, Limit};
use crate::spec::Request;
use crate::workspace::Owner;

/// "Too big" from a reference, and "not offered" from any call of one program.
pub(super) const DECLINED: Ending = Ending::Exit(64);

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

/// How a part's run went. A fault of an archive's may be passed over. Of any other the owner must
/// hear, since it may hide a wrong answer.
#[derive(Debug, PartialEq)]
pub(super) enum Outcome {
    Done,
    Declined,
    /// A reference declined, and need not be asked about the like again.
    TooHard,
    Illegal(Owner),
    Broke(Owner),
}

/// `input` is the part that made the input, which may be the same one.
pub(super) fn outcome(ending: Ending, part: (Role, Owner), input: (Role, Owner)) -> Outcome {
    let either = if input.1 == Owner::Archive {
        input.1
    } else {
        part.1
    };
    let may_be_huge = matches!(input.0, Role::WorstCase | Role::GivenInput);
    match (part.0, ending) {
        (_, Ending::Exit(0)) => Outcome::Done,
        (_, Ending::KILLED | Ending::Over(Limit::Load)) => Outcome::Broke(Owner::Workspace),
        (Role::Reference | Role::Validator, DECLINED) => Outcome::Declined,
        (Role::Reference | Role::Validator, Ending::Over(_)) if may_be_huge => Outcome::Declined,
        // An archive's inputs were not made with the owner's brute force in mind.
        (Role::Reference, Ending::Over(_)) => Outcome::Broke(either),
        (Role::Validator, Ending::Exit(1 | 3) | Ending::PYTHON_RAISED) => Outcome::Illegal(either),
        _ => Outcome::Broke(part.1),
    }
}

/// A spec's inputs are not made with any reference in mind. They are passed over where a validator
/// knows better.
pub(super) fn outcome_on_spec(ending: Ending, part: (Role, Owner), request: Request) -> Outcome {
    let (role, is_small) = match request {
        Request::Random { .. } => (Role::Generator, !request.is_extreme()),
        Request::Worst(_) | Request::Capped(..) => (Role::WorstCase, false),
    };
    match (part.0, ending) {
        (_, Ending::Exit(0) | DECLINED | Ending::KILLED | Ending::Over(Limit::Load)) => {}
        (Role::Reference, Ending::Over(_)) => return Outcome::TooHard,
        // On large values a brute force may well overflow, or ask for more memory than there is.
        (Role::Reference, _) if !is_small => return Outcome::TooHard,
        _ => {}
    }
    outcome(ending, part, (role, Owner::Archive))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::Outcome::*;
    use super::Role::*;
    use super::*;
    use crate::process::Ending::{Exit, Over};
    use crate::workspace::Owner::{Archive, Workspace};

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
    #[case(Exit(0), (Reference, Workspace), (Generator, Workspace), Done)]
    #[case(Exit(64), (Reference, Workspace), (Generator, Workspace), Declined)]
    #[case(Exit(64), (Validator, Workspace), (Generator, Workspace), Declined)]
    #[case(Exit(64), (Generator, Workspace), (Generator, Workspace), Broke(Workspace))]
    #[case(Exit(5), (Generator, Archive), (Generator, Archive), Broke(Archive))]
    #[case(HANG, (WorstCase, Archive), (WorstCase, Archive), Broke(Archive))]
    #[case(Exit(5), (Reference, Workspace), (Generator, Archive), Broke(Workspace))]
    #[case(Exit(5), (Reference, Archive), (Generator, Workspace), Broke(Archive))]
    #[case(Ending::KILLED, (Reference, Archive), (Generator, Archive), Broke(Workspace))]
    #[case(HANG, (Reference, Workspace), (Generator, Workspace), Broke(Workspace))]
    #[case(HANG, (Reference, Workspace), (FixedInput, Archive), Broke(Archive))]
    #[case(HANG, (Reference, Workspace), (WorstCase, Workspace), Declined)]
    #[case(HANG, (Validator, Archive), (WorstCase, Archive), Declined)]
    #[case(HANG, (Validator, Archive), (GivenInput, Workspace), Declined)]
    #[case(HANG, (Validator, Archive), (Generator, Archive), Broke(Archive))]
    #[case(Exit(3), (Validator, Workspace), (Generator, Workspace), Illegal(Workspace))]
    #[case(Exit(1), (Validator, Workspace), (Generator, Archive), Illegal(Archive))]
    #[case(Exit(3), (Validator, Archive), (Generator, Workspace), Illegal(Archive))]
    #[case(Ending::PYTHON_RAISED, (Validator, Workspace), (Generator, Archive), Illegal(Archive))]
    #[case(Exit(9), (Validator, Workspace), (Generator, Archive), Broke(Workspace))]
    fn a_fault_is_an_archives_only_where_its_material_failed(
        #[case] ending: Ending,
        #[case] part: (Role, Owner),
        #[case] input: (Role, Owner),
        #[case] expected: Outcome,
    ) {
        assert_eq!(outcome(ending, part, input), expected);
    }

    const SMALL: Request = Request::Random { seed: 1, size: 9 };
    const EXTREME: Request = Request::Random { seed: 4, size: 9 };

    #[rstest]
    #[case(HANG, Reference, SMALL, TooHard)]
    #[case(Exit(101), Reference, SMALL, Broke(Workspace))]
    #[case(Exit(101), Reference, EXTREME, TooHard)]
    #[case(Exit(64), Reference, EXTREME, Declined)]
    #[case(Exit(1), Validator, SMALL, Illegal(Archive))]
    #[case(Exit(9), Validator, EXTREME, Broke(Workspace))]
    fn a_brute_force_may_give_up_on_a_specs_input(
        #[case] ending: Ending,
        #[case] role: Role,
        #[case] request: Request,
        #[case] expected: Outcome,
    ) {
        assert_eq!(
            outcome_on_spec(ending, (role, Workspace), request),
            expected
        );
    }
}
