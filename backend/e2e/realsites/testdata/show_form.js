// Fills the form at formIndex as a visitor would have, and puts its submit button in the top left corner.
// The page says "Form is ready" if the page has formCount forms and that one has a submit button.
function fillField(field) {
  const values = { password: 'form-pw-Hq3', email: 'ann@home.example' };
  if (field.type in values) field.value = values[field.type];
  else if (field.type === 'text') field.value = /mail/i.test(field.name) ? values.email : 'ann';
}

function showForm() {
  const forms = document.querySelectorAll('form');
  const form = forms[formIndex];
  if (forms.length !== formCount) return;
  const read = (name) => Reflect.get(HTMLFormElement.prototype, name, form);
  const controls = [...read('elements'), ...form.querySelectorAll('input[type=image]')];
  const buttons = controls.filter((control) => /^(submit|image)$/.test(control.type));
  const passwords = controls.filter((control) => control.type === 'password');
  const followsPasswords = (button) => passwords.length && passwords.at(-1).compareDocumentPosition(button) & Node.DOCUMENT_POSITION_FOLLOWING;
  const button = buttons.find(followsPasswords) ?? buttons.at(-1);
  if (!button) return;
  controls.forEach(fillField);
  const action = new URL(read('action'));
  form.setAttribute('action', action.protocol.startsWith('http') ? action.pathname.replace(/^\/+/, '/') + action.search : '');
  form.setAttribute('method', 'post');
  form.setAttribute('novalidate', '');
  form.removeAttribute('target');
  for (let element = button.parentElement; element; element = element.parentElement) {
    if (getComputedStyle(element).display === 'none') element.style.setProperty('display', 'block', 'important');
    element.style.setProperty('visibility', 'visible', 'important');
  }
  button.disabled = false;
  button.style.cssText = 'all: revert; display: block; position: fixed; left: 0; top: 0; width: 200px; height: 40px; z-index: 2147483647';
  const notice = document.createElement('p');
  notice.textContent = 'Form is ready';
  notice.style.cssText = 'position: fixed; left: 210px; top: 0; z-index: 2147483647';
  document.body.prepend(notice);
}

addEventListener('DOMContentLoaded', showForm);
