package snapshot

import (
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
)

// stack-doctor reads a state in any form. Pulumi reads one form on import, and another from a backend.

// ImportObstacle says why `pulumi stack import` refuses the file for its form, after "it", or returns "".
func (s *Snapshot) ImportObstacle() string {
	var obstacles []string
	if s.Checkpoint {
		obstacles = append(obstacles, "is a checkpoint and not an export")
	}
	if s.compressed {
		obstacles = append(obstacles, "is compressed")
	}
	if obstacle := s.textObstacle(); obstacle != "" {
		obstacles = append(obstacles, obstacle)
	}
	return strings.Join(obstacles, ", and ")
}

// LoadObstacle says why a DIY backend cannot load the file as a checkpoint, after "it", or returns "".
func (s *Snapshot) LoadObstacle() string {
	switch {
	case !s.Checkpoint:
		return "is an export, where a checkpoint belongs"
	case strings.Trim(s.text[s.document.End():], jsonscan.Whitespace) != "":
		return "has text after its JSON"
	}
	return s.textObstacle()
}

func (s *Snapshot) textObstacle() string {
	switch {
	case s.encoding != "":
		return "is in " + s.encoding
	case strings.Trim(s.text[:s.document.Offset], jsonscan.Whitespace) != "":
		return "has text before its JSON"
	}
	return ""
}
