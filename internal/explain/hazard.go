package explain

import (
	"cmp"
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/provider/identity"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// A replacement that creates first, and whose new object is the old one under the same name, has two possible ends.
// The cloud refuses the create, and the update fails halfway. Or it accepts the create as a change of the old object,
// and the delete then removes the only one, while the state says that it exists.

const (
	collides = "The replacement keeps the name of the old object, and Pulumi creates before it deletes. " +
		"Either the create fails because the name is taken, or the delete then removes the only object."
	collidesWithRetained = "The replacement keeps the name of the old object, which stays in the cloud. " +
		"Either the create fails because the name is taken, or it overwrites that object."
	deletesWhatItImports = "The option import names the object that the resource already has. " +
		"The update deletes that object, and the state then says that it still exists."

	renameTheObject = "Remove the cause of the replacement. " +
		"If the resource must be replaced, give its object a new name"
	orDeleteFirst = renameTheObject + ", or give the resource the option deleteBeforeReplace: true. "
)

// findHazards gives each cause the hazards of its own resource and of those that it affects.
func (t *tracer) findHazards() {
	hazards, open := map[*preview.Step]Hazard{}, map[*preview.Step]bool{}
	for _, step := range t.Steps {
		if step.Action != preview.Replace || step.Withheld || step.Order == preview.DeletesFirst {
			continue
		}
		switch verdict := t.keepsItsObject(step); {
		case verdict == identity.Same && step.Order == preview.CreatesFirst:
			hazards[step] = t.sameObjectHazard(step)
		case verdict != identity.Different && !step.Imported:
			open[step] = true
		}
	}
	for _, cause := range t.causes {
		steps := []*preview.Step{cause.origin}
		for _, affected := range cause.Affected {
			steps = append(steps, t.Step(affected.URN))
		}
		for _, step := range steps {
			if hazard, found := hazards[step]; found {
				cause.Hazards = append(cause.Hazards, hazard)
			} else if open[step] {
				cause.mayCollide = append(cause.mayCollide, step)
			}
		}
	}
}

func (t *tracer) sameObjectHazard(step *preview.Step) Hazard {
	hazard := Hazard{Kind: SameObject, URN: step.URN, Message: collides}
	switch old := t.stored(step); {
	case step.Imported:
		hazard.Message, hazard.Advice = deletesWhatItImports, "Remove the option import from the resource."
	case old.External:
		hazard.Message, hazard.Advice = collidesWithRetained, "Import the object, or give the new one another name."
	case old.RetainOnDelete: // deleteBeforeReplace would delete nothing
		hazard.Message, hazard.Advice = collidesWithRetained, renameTheObject+"."
	case t.holdsData(step.URN):
		hazard.Advice = orDeleteFirst + "Both destroy the data in the old object, so save the data first."
	default:
		hazard.Advice = orDeleteFirst + "With that option there is no object until the new one is ready."
	}
	return hazard
}

// noteOnOrder is the caveat that stands in for the hazard SameObject, where a text hides the order or the name.
func noteOnOrder(p *preview.Preview, causes []*Cause) string {
	var open []*preview.Step
	seen := map[*preview.Step]bool{}
	for _, cause := range causes {
		for _, step := range cause.mayCollide {
			if !seen[step] {
				seen[step], open = true, append(open, step)
			}
		}
	}
	if open == nil || !p.Form.IsText() {
		return ""
	}
	names := make([]string, len(open))
	for i, step := range open {
		names[i] = cmp.Or(step.URN.Name(), string(step.URN))
	}
	gap := "The text does not show whether a replacement keeps the name of the old object."
	if slices.ContainsFunc(open, func(s *preview.Step) bool { return s.Order == preview.UnknownOrder }) {
		gap = "The text does not show whether a replacement creates first or deletes first."
	}
	return gap + " If the program gives a fixed name to " + words.Some(names, 3) + ", a create that comes first " +
		"collides with the old object, or the delete removes the new one. The JSON shows the name and the order; " +
		"the option deleteBeforeReplace sets the order."
}
