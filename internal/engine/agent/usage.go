package agent

import "adze/internal/base/fault"

// Usage counts tokens, as far as the server reports them.
type Usage struct {
	Prompt     int `json:"prompt_tokens"`
	Completion int `json:"completion_tokens"`

	// These are of the request that took the most tokens so far.
	peakTokens, peakBytes int
}

// checkGrowth fails if a server drops old messages in silence, as Ollama does when its context is full:
// the requests grow, and the tokens that it counts stay near their peak. The model may then have lost its task.
func (u *Usage) checkGrowth(requestBytes, tokens int) error {
	const (
		smallestContext = 500  // a count below this is a stand-in, and no limit
		clearGrowth     = 1000 // bytes, which no tokenizer takes for nothing
	)
	if tokens > u.peakTokens {
		u.peakTokens, u.peakBytes = tokens, requestBytes
		return nil
	}
	// A server that counts only what it had not cached reports far less than the peak.
	if tokens < max(smallestContext, u.peakTokens/2) || requestBytes < u.peakBytes+clearGrowth {
		return nil
	}
	return fault.New(fault.TooLarge, "the conversation has grown, but the server still counts %d tokens, so it is dropping the oldest messages; "+
		"raise the model's context length (in Ollama, OLLAMA_CONTEXT_LENGTH), and resume", tokens)
}
