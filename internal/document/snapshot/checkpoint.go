package snapshot

import (
	"strconv"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
)

// AsCheckpoint returns the state as a DIY backend stores it, under the name of its stack there.
// A checkpoint of that name keeps its bytes. The result must not be written to.
func (s *Snapshot) AsCheckpoint(name string) ([]byte, error) {
	if err := s.checkWhole(); err != nil {
		return nil, err
	}
	hasEnvelope := s.document.Get("checkpoint").Exists()
	if hasEnvelope && s.Understated == nil && s.CheckpointName() == name {
		return s.withoutMessages(), nil
	}
	text := `{"version":` + strconv.Itoa(s.Version)
	if len(s.Features) > 0 {
		text += `,"features":` + s.featureList()
	}
	text += `,"checkpoint":{"stack":` + jsonscan.Quote(name)
	for _, path := range [][]string{{"config"}, {"checkpoint", "config"}} {
		if config := s.document.Get(path...); config.Exists() {
			text += `,"config":` + config.Raw
		}
	}
	return []byte(text + `,"latest":` + s.Deployment.Raw + "}}\n"), nil
}
