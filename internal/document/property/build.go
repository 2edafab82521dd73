package property

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

// Build returns the JSON object with raw put at path, making the objects on the way. It is for new values,
// which have no layout to keep, and it is the only code that knows sjson's path syntax.
func Build(object string, path Path, raw string) (string, error) {
	segments := make([]string, len(path))
	for i, step := range path {
		if step.IsIndex {
			return "", fmt.Errorf("there is no array to hold element %d", step.Index)
		}
		// Without the colon, a numeric or empty key would make an array.
		segments[i] = ":" + gjson.Escape(step.Key)
	}
	built, err := sjson.SetRaw(object, strings.Join(segments, "."), raw)
	if err != nil {
		return "", fmt.Errorf("building %s: %w", path, err)
	}
	// sjson can fail without saying so.
	if (Value{Raw: built}).At(path).Raw != raw {
		return "", fmt.Errorf("building %s: the value did not arrive", path)
	}
	return built, nil
}
