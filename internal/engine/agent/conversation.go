package agent

// A stored conversation is the file agents/ID.jsonl under the state folder. Its first line is a
// Header; each further line is one message, appended when it is made. A last line without its
// newline was torn by a crash, and is dropped. Whoever has the file open holds a lock on ID.lock.

import (
	"bytes"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"adze/internal/base/fault"
	"adze/internal/base/state"
)

const (
	formatVersion = 1
	idBytes       = 6

	storeName    = "agents"
	maxStoredAge = 30 * 24 * time.Hour
	maxStored    = 256 << 20
)

// A Header is what a resumed agent must have in common with its earlier runs.
type Header struct {
	Version int      `json:"version"`
	Type    string   `json:"type"`
	Toolset string   `json:"toolset,omitempty"`
	Tools   []string `json:"tools,omitempty"`
	Scope   Scope    `json:"scope"`
}

// A Scope is the files that an agent can see, and whose text its conversation may therefore hold.
type Scope struct {
	Dir       string   `json:"dir"`
	Rooted    bool     `json:"rooted,omitempty"`
	DenyPaths []string `json:"deny_paths,omitempty"`
}

// A Conversation is the messages after the system prompt. The zero value is kept in memory only.
type Conversation struct {
	ID     string
	Header Header
	Err    error // why it is not, or no longer, being stored

	messages []message
	file     *os.File
	lock     *flock.Flock
}

// Begin starts a stored conversation. If it cannot be stored it still works, and has an Err.
func Begin(h Header) *Conversation {
	h.Version = formatVersion
	id := make([]byte, idBytes)
	_, _ = rand.Read(id) // it never fails
	c := &Conversation{ID: hex.EncodeToString(id), Header: h}
	var dir string
	dir, c.Err = state.Dir(storeName)
	if c.Err == nil {
		state.Prune(dir, state.Limits{Age: maxStoredAge, Bytes: maxStored})
		c.Err = c.open(dir, os.O_CREATE|os.O_EXCL)
	}
	store(c, h)
	return c
}

// Resume opens the stored conversation id.
func Resume(id string) (*Conversation, error) {
	unknown := fault.New(fault.NotFound, "there is no stored agent with the id %q; check the id, or start a new agent", id)
	if raw, err := hex.DecodeString(id); err != nil || len(raw) != idBytes {
		return nil, unknown
	}
	dir, err := state.Path(storeName)
	if err != nil {
		return nil, err
	}
	c := &Conversation{ID: id}
	if err = c.open(dir, 0); err == nil {
		err = c.load()
	}
	if err == nil {
		return c, nil
	}
	c.Close()
	if errors.Is(err, fs.ErrNotExist) {
		return nil, unknown
	}
	return nil, err
}

func (c *Conversation) open(dir string, flag int) (err error) {
	path := filepath.Join(dir, c.ID)
	if c.file, err = os.OpenFile(path+".jsonl", os.O_RDWR|flag, 0o600); err != nil {
		return err
	}
	c.lock = flock.New(path + ".lock")
	if held, err := c.lock.TryLock(); err != nil || held {
		return err
	}
	return fault.New(fault.Conflict, "the agent %s is still running; wait for it to finish", c.ID)
}

func (c *Conversation) load() error {
	data, err := io.ReadAll(c.file)
	if err != nil {
		return err
	}
	data = data[:bytes.LastIndexByte(data, '\n')+1]
	if c.Header, c.messages, err = parse(data); err != nil {
		return fault.New(fault.Invalid, "the agent %s cannot be resumed: %w; start a new one", c.ID, err)
	}
	if _, err := c.file.Seek(int64(len(data)), io.SeekStart); err != nil {
		return err
	}
	if err := c.file.Truncate(int64(len(data))); err != nil {
		return err
	}
	for _, call := range unanswered(c.messages) {
		c.add(answer(call, "The agent was stopped at this call, which may or may not have taken effect."))
	}
	return nil
}

func parse(data []byte) (h Header, messages []message, err error) {
	damaged := errors.New("its file is damaged")
	first, rest, _ := bytes.Cut(data, []byte("\n"))
	err = json.Unmarshal(first, &h)
	if h.Version > formatVersion {
		return h, nil, errors.New("a newer adze stored it")
	} else if err != nil || h.Version != formatVersion {
		return h, nil, damaged
	}
	for line := range bytes.Lines(rest) {
		var m message
		if json.Unmarshal(line, &m) != nil || !slices.Contains([]string{user, assistant, tool}, m.Role) {
			return h, nil, damaged
		}
		messages = append(messages, m)
	}
	return h, messages, nil
}

// unanswered returns the last calls that have no result. A server would refuse a conversation with any.
func unanswered(messages []message) []toolCall {
	for i, m := range slices.Backward(messages) {
		if m.Role != tool {
			return m.ToolCalls[min(len(messages)-1-i, len(m.ToolCalls)):]
		}
	}
	return nil
}

func (c *Conversation) add(m message) {
	c.messages = append(c.messages, m)
	store(c, m)
}

func store[T Header | message](c *Conversation, line T) {
	if c.file != nil && c.Err == nil {
		c.Err = json.NewEncoder(c.file).Encode(line)
	}
}

// Close lets another process resume the conversation.
func (c *Conversation) Close() {
	if c.file != nil {
		c.file.Close()
	}
	if c.lock != nil {
		c.lock.Close()
	}
}
