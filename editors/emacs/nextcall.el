;;; nextcall.el --- Java completion with the likely method first  -*- lexical-binding: t; -*-

;; Version: 0.1.0
;; Package-Requires: ((emacs "28.1"))
;; Keywords: languages, convenience
;; SPDX-License-Identifier: Apache-2.0

;;; Commentary:

;; Connects the Nextcall language server to Eglot or to lsp-mode:
;;
;;   (with-eval-after-load 'eglot (require 'nextcall-eglot))
;;   (with-eval-after-load 'lsp-mode (require 'nextcall-lsp))
;;
;; This file holds what the two share.

;;; Code:

(require 'project)

(defgroup nextcall nil
  "Java completion with the likely method first."
  :group 'languages)

(defcustom nextcall-executable "nextcall"
  "The Nextcall program: a name to find in variable `exec-path', or a file name."
  :type 'string
  :risky t)

(defconst nextcall-major-modes '(java-mode java-ts-mode)
  "The major modes that Nextcall serves.")

(defun nextcall-command (&rest arguments)
  "Return the command that gives ARGUMENTS to Nextcall, or nil if it is missing."
  (let ((program (executable-find nextcall-executable t)))
    (and program (cons program arguments))))

;;;###autoload
(defun nextcall-doctor ()
  "Show what Nextcall finds in the current project, and what is missing."
  (interactive)
  (let* ((project (project-current))
         (root (expand-file-name (if project (project-root project) default-directory)))
         (command (or (nextcall-command "doctor" (file-local-name root))
                      (user-error "Cannot find `%s'; set `nextcall-executable'" nextcall-executable))))
    (compilation-start (mapconcat #'shell-quote-argument command " ")
                       nil
                       (lambda (_mode) "*nextcall doctor*"))))

(provide 'nextcall)
;;; nextcall.el ends here
