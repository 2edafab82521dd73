//go:build unix

package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"

	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

type object = statetest.Map

const policy = `{"Version":"2012-10-17","Statement":[{"Action":["sts:AssumeRole"],"Effect":"Allow"}]}`

// service adds a component whose resources have the size, nesting and links of those in an EKS stack.
// A quarter of them have lost their name.
func service(s *statetest.State, name string) {
	parent := s.Add(s.Root(), statetest.Component, name)
	var earlier []*statetest.Resource
	for i := range 12 {
		r := s.Role(parent, fmt.Sprint(name, "-node-instance-", i))
		rule := object{"cidrBlocks": []string{"10.0.0.0/16"}, "fromPort": 443, "protocol": "tcp", "self": false}
		for _, properties := range []object{r.Inputs, r.Outputs} {
			properties["policy"] = policy
			properties["tags"] = object{"Name": r.ID, "kubernetes.io/cluster/" + name: "owned"}
		}
		r.Outputs["arn"] = "arn:aws:iam::111111111111:role/" + r.ID
		r.Outputs["rules"] = []object{rule, rule}
		for n := range 8 {
			r.Outputs[fmt.Sprint("setting", n)] = []string{"", "default"}[n%2]
		}
		statetest.Depend(r, "policy", earlier[max(0, i-3):]...)
		earlier = append(earlier, r)
		if i%4 == 0 {
			delete(r.Inputs, "name")
			r.Inputs["__defaults"] = []string{"path"}
		}
	}
}

// writeTypical writes about size bytes of renamed copies of one service, without holding them in memory.
func writeTypical(path, stack string, size int) error {
	const placeholder = "service-000000"
	s := statetest.New(stack)
	s.Provider("aws", "default", object{"region": "eu-west-1", "version": "7.0.0"})
	bare := s.Export()
	service(s, placeholder)
	whole := s.Export()
	cut := bytes.LastIndex(bare, []byte("\n        ]"))
	tile := whole[cut : cut+len(whole)-len(bare)]

	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(file)
	_, _ = out.Write(bare[:cut]) // Flush reports it
	for i := range max(1, size/len(tile)) {
		_, _ = out.Write(bytes.ReplaceAll(tile, []byte(placeholder), fmt.Appendf(nil, "%s-%06d", stack, i)))
	}
	_, _ = out.Write(bare[cut:])
	return errors.Join(out.Flush(), file.Close())
}

// writeTypicalPreview writes a preview that replaces the resources of the first service that have lost their name.
func writeTypicalPreview(path string) error {
	s := statetest.New("dev")
	service(s, "dev-000000")
	var steps []object
	for _, r := range s.Resources {
		if r.Type == statetest.Role && r.Inputs["name"] == nil {
			inputs := object{"__defaults": []string{"name"}, "name": r.URN.Name() + "-fffffff"}
			steps = append(steps, replacement(r, inputs, "name"))
		}
	}
	return os.WriteFile(path, statetest.Encode(object{"steps": steps}), 0o600)
}

func replacement(r *statetest.Resource, inputs object, reasons ...string) object {
	planned := *r
	planned.Inputs, planned.Outputs = inputs, nil
	return object{"op": "replace", "urn": r.URN, "oldState": r, "newState": planned, "replaceReasons": reasons}
}
