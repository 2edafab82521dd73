package explain

import (
	"fmt"

	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// A Migration is the edits that make a state match a refactor, and what they leave open.
type Migration struct {
	// Steps work in their order.
	Steps []Edit
	// Open says, in whole sentences, what the steps do not settle.
	Open []string
}

// PlanMigration returns the migration for the causes of a preview, in the order in which Explain gave them.
func PlanMigration(causes []*Cause) Migration {
	var m Migration
	var renames []*Cause
	var others []string
	for _, cause := range causes {
		switch {
		case cause.renaming != nil:
			renames = append(renames, cause)
			if cause.renaming.obstacle != "" {
				m.Open = append(m.Open, cause.renaming.describeOpen())
			} else if cause.renaming.restsOnInputsAlone {
				m.Open = append(m.Open, cause.renaming.describeAssumption())
			}
		case cause.doubtful != nil:
			m.Open = append(m.Open, fmt.Sprintf("Not certain: %s is deleted, and may have become %s. "+
				"It has no step, because %s.", nameOf(cause.URN), cause.doubtful.candidates, cause.doubtful.reason))
		case cause.URN == "":
			others = append(others, cause.Kind)
		default:
			others = append(others, cause.URN.Name()+" ("+cause.Kind+")")
		}
	}
	m.Steps = mergeEdits(renames)
	if others != nil {
		m.Open = append(m.Open, "A migration does not help with the other causes: "+words.Some(others, 10)+".")
	}
	return m
}

func (r *renaming) describeOpen() string {
	was, is := nameOf(r.old.URN), nameOf(r.old.partner.URN)
	if r.old.doubt != "" {
		return fmt.Sprintf("Not certain: %s is deleted, and may have become %s. It has no step, because %s.",
			was, is, r.obstacle)
	}
	return fmt.Sprintf("No step: %s becomes %s, but %s. Give the new resource the option %s.",
		was, is, r.obstacle, r.option)
}

func (r *renaming) describeAssumption() string {
	return fmt.Sprintf("Check this: the steps take %s and %s for one object, only because their inputs are equal. "+
		"If the second is meant to be a new one, such as another user, take out its steps.",
		r.old.URN.Name(), r.old.partner.URN.Name())
}
