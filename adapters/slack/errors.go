package slack

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"time"

	slackapi "github.com/slack-go/slack"

	"github.com/agon-chat/agon/adapters/internal/pace"
	"github.com/agon-chat/agon/bot/chat"
)

// errorCode returns the code with which Slack refused a call, if it did.
func errorCode(err error) string {
	refusal, _ := errors.AsType[slackapi.SlackErrorResponse](err)
	return refusal.Err
}

// statusCode returns the HTTP status with which a request failed, or 0.
func statusCode(err error) int {
	failure, _ := errors.AsType[slackapi.StatusCodeError](err)
	return failure.Code
}

func isTokenFault(code string) bool {
	switch code {
	case "invalid_auth", "not_authed", "token_revoked", "token_expired", "account_inactive", "not_allowed_token_type":
		return true
	}
	return false
}

// withoutURL drops the address from an HTTP error: a response URL is a secret.
func withoutURL(err error) error {
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err
	}
	return err
}

func busy(wait time.Duration) error {
	return &chat.Error{Cause: chat.Busy, Wait: wait, Text: "Slack asks me to slow down. I'll try again shortly."}
}

// explain turns the error of a call made with the bot token into one for the
// host. A revoked token stops Run, and leaves the work to be tried again.
func (a *Adapter) explain(err error) error {
	code := errorCode(err)
	if isTokenFault(code) {
		select {
		case a.revoked <- code:
		default:
		}
		return botToken.refused(code)
	}
	if cause, text := remedy(code); cause != "" {
		return &chat.Error{Cause: cause, Text: text}
	}
	if code == "ratelimited" || code == "rate_limited" {
		return busy(time.Second)
	}
	if known, ok := errors.AsType[*chat.Error](err); ok {
		return known
	}
	if err != nil {
		return fmt.Errorf("slack: %w", withoutURL(err))
	}
	return nil
}

// remedy returns the cause and the advice for an error code that a retry would only repeat. Both are
// empty for any other code.
func remedy(code string) (chat.Cause, string) {
	switch code {
	case "channel_not_found", "not_in_channel", "method_not_supported_for_channel_type", "invalid_channel":
		return chat.Forbidden, "I can't see that channel. If it is private, type /invite there and choose this app."
	case "is_archived", "is_inactive":
		return chat.Forbidden, "That channel is archived. Unarchive it in its settings, or use another."
	case "restricted_action", "restricted_action_read_only_channel", "restricted_action_thread_only_channel",
		"posting_to_channel_denied", "no_permission", "access_denied", "ekm_access_denied":
		return chat.Forbidden, "I'm not allowed to post there. A channel manager can allow this app under the channel's posting permissions."
	case "messages_tab_disabled":
		return chat.Forbidden, "I can't send direct messages. Whoever set up this app must switch on its Messages tab, under App Home at https://api.slack.com/apps."
	case "cannot_dm_bot", "user_disabled", "user_not_found", "user_not_visible", "app_access_restricted":
		return chat.Forbidden, "I can't send that account a direct message. A workspace admin can check that it is active and may use this app."
	case "missing_scope":
		return chat.Forbidden, "This app lacks a Slack permission. Whoever runs it can find out which with `agon doctor`."
	case "file_type_not_allowed", "file_uploads_disabled", "file_uploads_except_images_disabled", "file_upload_size_restricted", "storage_limit_reached":
		return chat.Forbidden, "This workspace doesn't let me upload that file. A workspace admin can change its upload settings."
	case "message_not_found", "cant_update_message", "edit_window_closed", "thread_not_found":
		return chat.Gone, "That message was deleted, or can no longer be edited."
	case "file_not_found", "file_deleted":
		return chat.Gone, fileGone
	case "msg_too_long", "msg_blocks_too_long":
		return chat.TooLarge, "That message is too long for Slack. Ask for less at a time."
	case "invalid_blocks", "invalid_blocks_format", "invalid_arguments", "no_text":
		return chat.Rejected, "Slack refused my message (" + code + "). Please tell whoever runs this app."
	}
	return "", ""
}

const fileGone = "That file is no longer in Slack. Please send it again."

// isPermanent reports whether an error from explain would recur on a retry.
func isPermanent(err error) bool {
	known, ok := errors.AsType[*chat.Error](err)
	return ok && known.Cause != chat.Busy
}

// isOutage reports whether an error is a failure of the network or of Slack as a whole.
func isOutage(err error) bool {
	_, network := errors.AsType[net.Error](err)
	return network || statusCode(err) >= http.StatusInternalServerError || errorCode(err) == "service_unavailable"
}

// retryWhileBusy makes a call, waiting out rate limits. Use it only for calls that read.
func retryWhileBusy(ctx context.Context, call func() error) error {
	for {
		err := call()
		known, ok := errors.AsType[*chat.Error](err)
		if !ok || known.Cause != chat.Busy {
			return err
		}
		if err := pace.Sleep(ctx, known.Wait); err != nil {
			return err
		}
	}
}
