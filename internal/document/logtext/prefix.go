package logtext

import (
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/logtext/pattern"
)

const (
	clock     = `\d\d:\d\d:\d\d(?:[.,]\d+)?`
	timestamp = `(?:\d{4}[-/]\d\d[-/]\d\d[T ])?` + clock + `(?:Z| ?[+-]\d\d:?\d\d| UTC)?`

	// longestPrefix bounds the work for a line.
	longestPrefix = 300
)

// endOfPrefix matches the gap before a line's own text.
const endOfPrefix = `(?:[ \t]|$)`

var (
	// prefix matches one thing that a log puts before a line.
	prefix = pattern.MustCompile(`^\x{FEFF}?(?:` + strings.Join([]string{
		timestamp + ` (?:[0-9a-f]{2}[OE]\+?|std(?:out|err) [FP])`, // GitLab, container runtimes
		timestamp, // GitHub Actions, Azure Pipelines, Jenkins
		`\[` + timestamp + `\](?:[ iWE]:)?(?:\s+\[Step \d+/\d+\])?`, // Jenkins, Buildkite, TeamCity
		`\[(?i:info|warn|warning|error|debug|stdout|stderr)\]`,      // loggers
		`\w[\w.-]* +\|`,             // docker compose
		`#\d+ \d+\.\d+`,             // docker build
		`Step #\d+(?: - "[^"]*")?:`, // Cloud Build
		`\[pod/[^\]]+\]`,            // kubectl logs --prefix
	}, "|") + `)` + endOfPrefix + `|^##\[[a-z]+\]`)
	// jobName matches the start of a prefix that names the job which wrote the line.
	jobName = pattern.MustCompile(`^\x{FEFF}?(?:\w[\w.-]* +\||#\d+|Step #\d+|\[pod/[^\]]+)`)
	// columns matches the prefix of `gh run view --log`: a job, a step and a time.
	columns = pattern.MustCompile(`^[^\t]+\t[^\t]+\t\x{FEFF}?` + timestamp + endOfPrefix)
)

// cutPrefixes takes the prefixes that logs are known to have off a line.
func cutPrefixes(line string) (job, rest string) {
	for range 4 { // one system may run within another
		name, length := readPrefix(line[:min(len(line), longestPrefix)])
		if length < 0 {
			break
		}
		if name != "" {
			job += strings.TrimPrefix(name, "\ufeff")
		}
		line = line[length:]
	}
	return job, line
}

// readPrefix returns the job that a line's prefix names, if any, and the length of the prefix, or -1.
func readPrefix(line string) (job string, length int) {
	if tab := strings.IndexByte(line, '\t'); tab > 0 && line[0] != ' ' {
		if length = columns.End(line); length >= 0 {
			return line[:tab], length
		}
	}
	if length = prefix.End(line); length >= 0 {
		if end := jobName.End(line[:length]); end >= 0 {
			job = strings.TrimRight(line[:end], " |")
		}
	}
	return job, length
}

// TrimLearned takes off prefixes of a kind that Unlog does not know. It learns them from the lines in which landmark
// matches after the start: what stands before such a match is a prefix, in which any number may vary.
func TrimLearned(text string, landmark *pattern.Regexp) string {
	shapes := map[string]bool{}
	for _, shape := range inParts(text, func(part string) []string { return shapesBefore(landmark, part) }) {
		shapes[shape] = true
	}
	delete(shapes, "")
	if len(shapes) == 0 {
		return text
	}
	starts := map[string]bool{} // of the shapes, and whether each is a whole one
	for shape := range shapes {
		for length := range len(shape) {
			starts[shape[:length+1]] = shapes[shape[:length+1]]
		}
	}
	return separate(text, strings.Lines, func(line string) (job, rest string) {
		shape := make([]byte, 0, longestPrefix)
		for i := range min(len(line), longestPrefix) {
			shape = appendShape(shape, line[i])
			isWhole, isStart := starts[string(shape)]
			if !isStart {
				break
			}
			if isWhole {
				job, rest = string(shape), strings.TrimPrefix(line[i+1:], " ")
			}
		}
		if job == "" {
			return "", line
		}
		return job, rest
	})
}

func shapesBefore(landmark *pattern.Regexp, text string) (shapes []string) {
	for line := range strings.SplitSeq(text, "\n") {
		if at := landmark.FindStringIndex(line[:min(len(line), longestPrefix)]); at != nil {
			shapes = append(shapes, shapeOf(strings.TrimRight(line[:at[0]], " \t")))
		}
	}
	return shapes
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
