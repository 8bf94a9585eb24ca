// A file is sent as soon as it is chosen or dropped, unless it is too large to be taken.

const picker = document.querySelector(".upload [type=file]");
picker.addEventListener("change", () => {
  const isTooLarge = picker.files[0]?.size > picker.dataset.mostBytes;
  picker.setCustomValidity(isTooLarge ? picker.dataset.tooLarge : "");
  if (picker.files.length) picker.form.requestSubmit();
});
