package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// The cloud is the directory .cloud beside the file that TEST_CLOUD_LOG names. Package harness is its other user.
//
//	objects/ADDRESS   an object, as JSON
//	keys/ACCESS-KEY   what a stored credential is good for, as JSON
//	faults            a fault on each line
//	later-release     if it exists, the provider acts as a later release of itself
func cloudPath(path ...string) string {
	return filepath.Join(filepath.Dir(os.Getenv("TEST_CLOUD_LOG")), ".cloud", filepath.Join(path...))
}

// An object is what exists in the cloud. No two have one address, which for AWS is the ARN.
type object struct {
	Address, ID string
	Account     string
	Region      string // empty for an object that every region sees
	Values      map[string]string
}

func objectPath(address string) string { return cloudPath("objects", url.PathEscape(address)) }

// find returns the object at an address, or nil if there is none that the session can see.
func (s session) find(address string) (*object, error) {
	var found object
	switch err := readJSON(objectPath(address), &found); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case found.Account != s.account, found.Region != "" && found.Region != s.region:
		return nil, nil
	}
	return &found, nil
}

func readJSON[T object | key](path string, into *T) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

// save writes the object. Unless it may overwrite, it fails if the address is taken.
func (o *object) save(overwrite bool) error {
	data, err := json.Marshal(o)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(cloudPath("objects"), 0o700); err != nil {
		return err
	}
	mode := os.O_EXCL
	if overwrite {
		mode = os.O_TRUNC
	}
	file, err := os.OpenFile(objectPath(o.Address), os.O_CREATE|os.O_WRONLY|mode, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s already exists", o.Address)
	}
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

// remove deletes the object, and with it those whose address lies under its own.
func (o *object) remove() error {
	files, err := os.ReadDir(cloudPath("objects"))
	if err != nil {
		return err
	}
	for _, file := range files {
		if !strings.HasPrefix(file.Name()+url.PathEscape("/"), url.PathEscape(o.Address+"/")) {
			continue
		}
		var removed object
		path := cloudPath("objects", file.Name())
		if err := errors.Join(readJSON(path, &removed), os.Remove(path), removed.record("delete")); err != nil {
			return err
		}
	}
	return nil
}

// record adds the line "ACTION ID ADDRESS" to the log, for tests to read.
func (o *object) record(action string) error {
	log, err := os.OpenFile(os.Getenv("TEST_CLOUD_LOG"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(log, action, o.ID, o.Address)
	return errors.Join(err, log.Close())
}
