package redact

// A memo holds a result for each text at each place.
type memo[Result any] [roleCount][4]map[string]Result

// at returns the results at a place. A map is fastest if its keys are plain strings.
func (m *memo[Result]) at(p place) map[string]Result {
	flags := 0
	if p.userKeys {
		flags |= 1
	}
	if p.secret {
		flags |= 2
	}
	if m[p.role][flags] == nil {
		m[p.role][flags] = map[string]Result{}
	}
	return m[p.role][flags]
}

// memoised calls compute only for a text that results lacks.
func memoised[Result any](results map[string]Result, text string, compute func(string) Result) Result {
	result, known := results[text]
	if !known {
		result = compute(text)
		results[text] = result
	}
	return result
}
