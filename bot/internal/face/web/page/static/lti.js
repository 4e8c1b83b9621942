// The last steps of a registration and of a deep link, which hand the browser back to the LMS.

const answer = document.getElementById("answer");
if (answer instanceof HTMLFormElement) {
  answer.submit();
}

if (document.getElementById("registered")) {
  /** @type {Window} */
  const lms = window.opener ?? window.parent;
  lms.postMessage({ subject: "org.imsglobal.lti.close" }, "*");
}
