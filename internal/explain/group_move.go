package explain

import (
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// move returns what stands for the refactor that a cause is a part of, or "".
func (c *Cause) move() snapshot.URN {
	if c.renaming == nil {
		return ""
	}
	return c.renaming.move
}

// isMove reports whether the group is one refactor that renames several resources.
func (g Group) isMove() bool { return len(g) > 1 && g[0].move() != "" }

// describeMove gives the causes of a move one reason and one way out, and each its new URN and its alias as details.
// They must be the group's own copies.
func (g Group) describeMove() {
	advice := "To keep the objects, give each new resource the option that is shown with it."
	if slices.ContainsFunc(g, func(c *Cause) bool { return c.renaming.hasURNAlias() }) {
		advice += oneStackOnly
	}
	if len(mergeEdits(g)) > 0 {
		advice += " Or give the resources their new URNs in the state, with all of these commands in order. " +
			"With --format migration, explain writes them as one file for migrate."
	}
	var blocked []string
	for _, cause := range g {
		r := cause.renaming
		cause.generalMessage = "the resource has a new URN, so Pulumi deletes it and creates another"
		cause.Properties = nil
		cause.Details = []string{"new URN: " + string(r.old.partner.URN), r.option}
		if r.changes != "" {
			cause.Details = append(cause.Details, "the program also changes its "+r.changes)
		}
		if r.obstacle != "" {
			blocked = append(blocked, cause.URN.Name())
			cause.Details = append(cause.Details, "needs its alias, because "+r.obstacle)
		}
	}
	if blocked != nil {
		advice += " An edit of the state cannot move " + words.Some(blocked, 3) + "."
	}
	g[0].Advice = advice
}
