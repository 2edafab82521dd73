package explain

import (
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// isMove reports whether the group is one refactor that renames several resources.
func (g Group) isMove() bool { return len(g) > 1 && g[0].renaming != nil }

// describeMove gives the causes of a move one reason and one way out, and each its new URN and its alias as details.
// They must be the group's own copies.
func (g Group) describeMove() {
	message := "the resource has a new URN, so Pulumi deletes it and creates another"
	if doubt := g[0].renaming.old.doubt; doubt != "" {
		message = "Pulumi deletes the resource and creates another. That looks like a rename, but " + doubt
	}
	for _, cause := range g {
		cause.generalMessage, cause.Properties, cause.Details = message, nil, cause.renaming.details()
	}
	g[0].Advice = g.moveAdvice()
}

func (r *renaming) details() []string {
	details := []string{"creates " + nameOf(r.old.partner.URN)}
	if r.option != "" {
		details = append(details, r.option)
	}
	if r.changes != "" {
		details = append(details, "the program also changes its "+r.changes)
	}
	if r.version.exists() {
		details = append(details, "its provider changes "+r.version.String())
	}
	if r.needsAlias() {
		details = append(details, "needs its alias, because "+r.obstacle)
	}
	return details
}

// needsAlias reports whether a rename is certain, but no edit of the state can make it.
func (r *renaming) needsAlias() bool { return r.obstacle != "" && r.old.doubt == "" }

func (g Group) moveAdvice() string {
	advice := "To keep the objects, give each new resource "
	if g[0].renaming.old.doubt != "" {
		advice = "Where the two are one resource, give the new one "
	}
	if slices.ContainsFunc(g, func(c *Cause) bool { return c.renaming.option == "" }) {
		advice += "an alias of its old URN."
	} else {
		advice += "the option that is shown with it."
	}
	if slices.ContainsFunc(g, func(c *Cause) bool { return c.renaming.hasURNAlias() }) {
		advice += oneStackOnly
	}
	if len(mergeEdits(g)) > 0 {
		advice += " Or give the resources their new URNs in the state, with all of these commands in order. " +
			"With --format migration, explain writes them as one file for migrate."
	}
	var blocked []string
	for _, cause := range g {
		if cause.renaming.needsAlias() {
			blocked = append(blocked, cause.URN.Name())
		}
	}
	if blocked != nil {
		advice += " An edit of the state cannot move " + words.Some(blocked, 3) + "."
	}
	return advice
}
