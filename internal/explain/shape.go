package explain

import (
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
)

// A runShape is what the steps of a run show when taken together.
type runShape struct {
	isDestroy bool
	// makesObjects is set if something is created or replaced, which no refresh does.
	makesObjects bool
	// hasUnknowns is set if a resource is created or changed, so that a preview does not know some of its outputs.
	hasUnknowns bool
	// replacedInOwnRight are the replacements that have a reason, other than a link to another.
	replacedInOwnRight []*preview.Step
	// deletedFirst are those among them that delete first, and so may take others along.
	deletedFirst []*preview.Step
}

func shapeOf(p *preview.Preview) runShape {
	shape := runShape{isDestroy: isDestroy(p)}
	shape.makesObjects = anyHas(p.Steps, preview.Create) || anyHas(p.Steps, preview.Replace)
	shape.hasUnknowns = slices.ContainsFunc(p.Steps, func(step *preview.Step) bool {
		return step.New != nil && step.New.Custom && !step.New.IsProvider() && !isRoot(step)
	})
	for _, step := range p.Steps {
		isLinked := step.Action == preview.Replace && (isReason(step, "replaceWith") || isReason(step, "deletedWith"))
		if step.Action != preview.Replace || len(step.Reasons) == 0 || isLinked {
			continue
		}
		shape.replacedInOwnRight = append(shape.replacedInOwnRight, step)
		if step.Order == preview.DeletesFirst && !step.Resumed {
			shape.deletedFirst = append(shape.deletedFirst, step)
		}
	}
	return shape
}
