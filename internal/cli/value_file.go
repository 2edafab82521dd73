package cli

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/urfave/cli/v2"

	"github.com/stack-doctor/stack-doctor/internal/change/edit"
	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/store/safefile"
)

// valueFileFlags returns --value-file for a verb that has --value. It is no option of the operation,
// so that a migration cannot read files.
func valueFileFlags(options []edit.Option) []cli.Flag {
	if valueOf(options) == nil {
		return nil
	}
	return []cli.Flag{textFlag("value-file", "read the new value from `FILE`; for a secret or several lines")}
}

// valueOf returns where the text of --value goes, or nil if that is not among the options.
func valueOf(options []edit.Option) *[]string {
	for _, option := range options {
		if option.Name == "value" {
			return option.Texts
		}
	}
	return nil
}

// readValueFile fills in the option --value with the text of --value-file.
func readValueFile(c *cli.Context, options []edit.Option) error {
	path := c.String("value-file")
	if path == "" {
		return nil
	}
	if c.IsSet("value") || c.IsSet("json") {
		return errors.New("set takes one of --value, --value-file and --json")
	}
	text, err := readValue(path)
	if err != nil {
		return fmt.Errorf("--value-file %s: %w", path, err)
	}
	*valueOf(options) = []string{text}
	return nil
}

// readValue returns a file's text. The line break after a single line is not part of it.
func readValue(path string) (string, error) {
	data, err := safefile.Read(path)
	if err != nil {
		return "", err
	}
	text, err := jsonscan.Decode(data)
	if err != nil {
		return "", err
	}
	if !utf8.ValidString(text) {
		return "", errors.New("the file is not text")
	}
	// An empty file is mostly the output of a command that failed, and an empty setting acts as an absent one.
	if strings.TrimSpace(text) == "" {
		return "", errors.New("the file is empty")
	}
	if line := strings.TrimRight(text, "\r\n"); !strings.Contains(line, "\n") {
		return line, nil
	}
	return text, nil
}
