;;; nextcall-eglot.el --- Nextcall for Eglot  -*- lexical-binding: t; -*-

;; SPDX-License-Identifier: Apache-2.0

;;; Commentary:

;; Eglot runs one server for a buffer, so Nextcall wraps jdtls when both
;; are installed.  When only one is, that one runs.

;;; Code:

(require 'eglot)
(require 'nextcall)

(defcustom nextcall-eglot-jdtls-command '("jdtls")
  "The command that starts jdtls, or nil to run Nextcall alone."
  :type '(repeat string)
  :group 'nextcall
  :risky t)

(defun nextcall-eglot-contact (&rest _)
  "Return the command that serves Java, for `eglot-server-programs'."
  (let ((jdtls nextcall-eglot-jdtls-command))
    (cond ((and jdtls (executable-find (car jdtls) t))
           (or (apply #'nextcall-command "wrap" "--" jdtls) jdtls))
          ((nextcall-command "serve"))
          (t (user-error "Cannot find `%s' or jdtls" nextcall-executable)))))

(defun nextcall-eglot--keep-order ()
  "Keep the server's order in this Java buffer once letters are typed.
Older versions of Eglot use the `flex' style, which puts short names first."
  (when (and (memq major-mode nextcall-major-modes)
             (assq 'eglot completion-category-defaults))
    (setq-local completion-category-defaults
                (cons '(eglot (styles basic)) (default-value 'completion-category-defaults)))))

(add-hook 'eglot-managed-mode-hook #'nextcall-eglot--keep-order)
(add-to-list 'eglot-server-programs (cons nextcall-major-modes #'nextcall-eglot-contact))

(provide 'nextcall-eglot)
;;; nextcall-eglot.el ends here
