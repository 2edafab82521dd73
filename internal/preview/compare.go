package preview

// A Comparison is how the replacements and deletions of two previews differ.
type Comparison struct {
	Gone, Still, New []*Step
}

// Compare sorts the destructive steps of two previews. before may be nil, and then no step counts as new.
func Compare(before, after *Preview) Comparison {
	var c Comparison
	has := func(p *Preview, step *Step) bool {
		other := p.byURN[step.URN]
		return other != nil && other.Action == step.Action
	}
	for _, step := range after.Steps {
		switch {
		case !step.Destructive():
		case before == nil || has(before, step):
			c.Still = append(c.Still, step)
		default:
			c.New = append(c.New, step)
		}
	}
	if before != nil {
		for _, step := range before.Steps {
			if step.Destructive() && !has(after, step) {
				c.Gone = append(c.Gone, step)
			}
		}
	}
	return c
}
