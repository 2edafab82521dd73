package logtext

import (
	"regexp"
	"strings"
)

const (
	clock     = `\d\d:\d\d:\d\d(?:[.,]\d+)?`
	timestamp = `(?:\d{4}[-/]\d\d[-/]\d\d[T ])?` + clock + `(?:Z| ?[+-]\d\d:?\d\d| UTC)?`

	// longestPrefix bounds the work for a line.
	longestPrefix = 300
)

// prefix matches one thing that a log puts before a line. A group is the name of the job that wrote the line.
var prefix = regexp.MustCompile(`^\x{FEFF}?(?:` + strings.Join([]string{
	`([^\t]+)\t[^\t]+\t\x{FEFF}?` + timestamp,                 // gh run view --log
	timestamp + ` (?:[0-9a-f]{2}[OE]\+?|std(?:out|err) [FP])`, // GitLab, container runtimes
	timestamp, // GitHub Actions, Azure Pipelines, Jenkins
	`\[` + timestamp + `\](?:[ iWE]:)?(?:\s+\[Step \d+/\d+\])?`, // Jenkins, Buildkite, TeamCity
	`\[(?i:info|warn|warning|error|debug|stdout|stderr)\]`,      // loggers
	`(\w[\w.-]*) +\|`,             // docker compose
	`(#\d+) \d+\.\d+`,             // docker build
	`(Step #\d+)(?: - "[^"]*")?:`, // Cloud Build
	`\[(pod/[^\]]+)\]`,            // kubectl logs --prefix
}, "|") + `)(?:[ \t]|$)|^##\[[a-z]+\]`)

// trimPrefixes takes the prefixes that logs are known to have off each line.
func trimPrefixes(text string) string {
	return separate(text, func(line string) (job, rest string) {
		for range 4 { // one system may run within another
			if !mayHavePrefix(line) {
				break
			}
			match := prefix.FindStringSubmatch(line[:min(len(line), longestPrefix)])
			if match == nil {
				break
			}
			job += strings.Join(match[1:], "")
			line = line[len(match[0]):]
		}
		return job, line
	})
}

// mayHavePrefix spares most lines the regular expression.
func mayHavePrefix(line string) bool {
	return line != "" && line[0] != ' ' &&
		(strings.IndexByte("0123456789[#S\xef", line[0]) >= 0 || strings.ContainsAny(line, "\t|"))
}

// TrimLearned takes off prefixes of a kind that Unlog does not know. It learns them from the lines in which landmark
// matches after the start: what stands before such a match is a prefix, in which any number may vary.
func TrimLearned(text string, landmark *regexp.Regexp) string {
	shapes := map[string]bool{}
	for line := range strings.SplitSeq(text, "\n") {
		if at := landmark.FindStringIndex(line[:min(len(line), longestPrefix)]); at != nil {
			shapes[shapeOf(strings.TrimRight(line[:at[0]], " \t"))] = true
		}
	}
	delete(shapes, "")
	if len(shapes) == 0 {
		return text
	}
	return separate(text, func(line string) (job, rest string) {
		var shape []byte
		for i := range min(len(line), longestPrefix) {
			shape = appendShape(shape, line[i])
			if shapes[string(shape)] {
				job, rest = string(shape), strings.TrimPrefix(line[i+1:], " ")
			}
		}
		if job == "" {
			return "", line
		}
		return job, rest
	})
}

func shapeOf(text string) string {
	var shape []byte
	for i := range len(text) {
		shape = appendShape(shape, text[i])
	}
	return string(shape)
}

// appendShape writes each number as one 0.
func appendShape(shape []byte, c byte) []byte {
	switch {
	case c < '0' || c > '9':
		return append(shape, c)
	case len(shape) > 0 && shape[len(shape)-1] == '0':
		return shape
	}
	return append(shape, '0')
}

// separate cuts the prefix off each line. Jobs that run side by side mix their lines, so it puts each job's together.
func separate(text string, cut func(line string) (job, rest string)) string {
	outputs := map[string]*strings.Builder{}
	var inOrder []*strings.Builder
	for line := range strings.Lines(text) {
		job, rest := cut(strings.TrimSuffix(line, "\n"))
		output := outputs[job]
		if output == nil {
			output = &strings.Builder{}
			outputs[job] = output
			inOrder = append(inOrder, output)
		}
		output.WriteString(rest)
		output.WriteByte('\n')
	}
	texts := make([]string, len(inOrder))
	for i, output := range inOrder {
		texts[i] = output.String()
	}
	return strings.Join(texts, "")
}
