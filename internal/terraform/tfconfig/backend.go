package tfconfig

import (
	"bytes"
	"encoding/json"
	"maps"
	"strings"
)

// BackendFiles lists the module's files that have a backend or cloud block.
func (m *Module) BackendFiles() []string {
	var files []string
	for _, block := range m.backends {
		files = append(files, block.Filename)
	}
	return files
}

// WithoutBackend returns a file without those blocks. All else stays on its line.
func WithoutBackend(source []byte, name string) ([]byte, error) {
	if strings.HasSuffix(name, ".json") {
		return withoutJSONBackend(source)
	}
	module := newModule("")
	module.addFile(source, name)
	source = bytes.Clone(source)
	for _, block := range module.backends {
		for i := block.Start.Byte; i < block.End.Byte; i++ {
			if source[i] != '\n' {
				source[i] = ' '
			}
		}
	}
	return source, nil
}

func withoutJSONBackend(source []byte) (_ []byte, err error) {
	var file, settings map[string]json.RawMessage
	if err := json.Unmarshal(source, &file); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(file["terraform"], &settings); err != nil {
		return nil, err
	}
	maps.DeleteFunc(settings, func(name string, _ json.RawMessage) bool { return name == "backend" || name == "cloud" })
	file["terraform"], err = json.Marshal(settings)
	if err != nil {
		return nil, err
	}
	return json.Marshal(file)
}
