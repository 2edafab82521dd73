package harness

import (
	"encoding/json"
	"os"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"

	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

type checkpointFile struct {
	Version    int                  `json:"version"`
	Features   []string             `json:"features,omitempty"`
	Checkpoint apitype.CheckpointV3 `json:"checkpoint"`
}

func (p *Project) readCheckpoint(path string) (file checkpointFile) {
	p.Helper()
	data, err := os.ReadFile(path)
	p.Must(err)
	p.Must(json.Unmarshal(data, &file))
	if file.Checkpoint.Latest == nil {
		file.Checkpoint.Latest = &apitype.DeploymentV3{}
	}
	return file
}

// Stored reads a checkpoint, which is much quicker than an export.
func (p *Project) Stored(checkpoint string) *Deployment {
	p.Helper()
	return &Deployment{*p.readCheckpoint(checkpoint).Checkpoint.Latest, p.T}
}

// Corrupt is Damage done to the backend's own file. It runs nothing, and keeps pending operations.
func (p *Project) Corrupt(change func(*Deployment)) {
	p.Helper()
	file := p.readCheckpoint(p.Checkpoint())
	deployment := &Deployment{*file.Checkpoint.Latest, p.T}
	change(deployment)
	file.Checkpoint.Latest = &deployment.DeploymentV3
	p.Must(os.WriteFile(p.Checkpoint(), statetest.Encode(file), 0o600))
}
