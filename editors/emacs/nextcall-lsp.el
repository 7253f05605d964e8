;;; nextcall-lsp.el --- Nextcall for lsp-mode  -*- lexical-binding: t; -*-

;; SPDX-License-Identifier: Apache-2.0

;;; Commentary:

;; Registers Nextcall as an add-on.  Beside jdtls it offers only the likely
;; few members; by itself it lists them all.  When Nextcall is not installed,
;; lsp-mode passes over it.

;;; Code:

(require 'lsp-mode)
(require 'nextcall)

(defcustom nextcall-lsp-settings nil
  "The server's settings, such as (:device \"cpu\" :exclude [\"generated/**\"]).
They override nextcall.toml, and are read when the server starts."
  :type '(plist :key-type symbol :value-type sexp)
  :group 'nextcall)

(defun nextcall-lsp--initialization-options ()
  "Return the user's settings, and companion mode if a main server will run too."
  (if (or (plist-member nextcall-lsp-settings :mode)
          (seq-every-p #'lsp--client-add-on? (lsp--find-clients)))
      nextcall-lsp-settings
    (append '(:mode "companion") nextcall-lsp-settings)))

(lsp-register-client
 (make-lsp-client
  :server-id 'nextcall
  :add-on? t
  :major-modes nextcall-major-modes
  :new-connection (lsp-stdio-connection (lambda () (nextcall-command "serve")) #'nextcall-command)
  :initialization-options #'nextcall-lsp--initialization-options))

(provide 'nextcall-lsp)
;;; nextcall-lsp.el ends here
